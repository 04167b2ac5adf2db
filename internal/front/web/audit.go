package web

import (
	"cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// deeds follow the name of who acted, and come before that of whom it concerns.
var deeds = map[blog.Action]string{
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
	blog.ReportSettled:     "settled a report about",
	blog.InviteMade:        "made an invitation",
	blog.InviteRevoked:     "ended an invitation",
	blog.AboutEdited:       "edited the about page",
	blog.StatsReset:        "reset the statistics",
}

type auditLog struct{ listing[blog.Act] }

func (auditLog) Deed(act blog.Act) string { return cmp.Or(deeds[act.Action], string(act.Action)) }

func (h *handler) auditPage(r *route.Request) (page, error) {
	acts, err := listingOf(r, h.Audit.Acts, func(act blog.Act) blog.ID { return act.ID })
	return page{Template: "audit", Title: "Log", Section: "admin", Data: auditLog{acts}}, err
}
