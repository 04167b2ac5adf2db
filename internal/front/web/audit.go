package web

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

// deeds follow the name of who acted, and come before that of whom it concerns.
var deeds = map[blog.Action]words.Format{
	blog.UserAdded:         "added",
	blog.UserRemoved:       "deleted",
	blog.UserSuspended:     "suspended",
	blog.UserReinstated:    "reinstated",
	blog.ResetOffered:      "made a reset link for",
	blog.RoleGiven:         "changed the role of",
	blog.AvatarRemoved:     "removed the avatar of",
	blog.ApplicantAdmitted: "admitted",
	blog.ApplicantDeclined: "declined",
	blog.PostReleased:      "published a post by",
	blog.PostRejected:      "rejected a post by",
	blog.PostRemoved:       "removed a post by",
	blog.CommentRemoved:    "removed a comment by",
	blog.AlbumRemoved:      "deleted an album of",
	blog.ReportSettled:     "settled a report about",
	blog.InviteMade:        "made an invitation",
	blog.InviteRevoked:     "ended an invitation",
	blog.DomainBlocked:     "blocked the domain",
	blog.DomainAllowed:     "allowed the domain",
	blog.DomainCleared:     "cleared the domain",
	blog.AboutEdited:       "edited the about page",
	blog.StatsReset:        "reset the statistics",
}

type auditLog struct{ listing[blog.Act] }

func (auditLog) Deed(act blog.Act) words.Text {
	if deed, known := deeds[act.Action]; known {
		return deed.With()
	}
	return words.Verbatim(string(act.Action))
}

var newRoles = map[string]words.Format{"member": "to member", "moderator": "to moderator", "admin": "to admin"}

// NewRole follows the name of one whose role was changed.
func (auditLog) NewRole(act blog.Act) words.Text { return newRoles[act.Detail].With() }

func (h *handler) auditPage(r *route.Request) (page, error) {
	acts, err := listingOf(r, h.Audit.Acts, func(act blog.Act) blog.ID { return act.ID })
	return page{Template: "audit", Title: words.New("Log"), Section: "admin", Data: auditLog{acts}}, err
}
