package mastodon

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/marker"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/reaction"
)

func (h *handler) notificationRoutes() []route.Route {
	const all, one = v1 + "/notifications", v1 + "/notifications/{notification}"
	return []route.Route{
		{Method: "GET", Path: all, Access: actor, Class: read, Scope: "read:notifications", Handle: h.listNotifications},
		{Method: "GET", Path: all + "/unread_count", Access: actor, Class: read, Scope: "read:notifications", Handle: h.countUnread},
		{Method: "POST", Path: all + "/clear", Access: actor, Class: ratelimit.React, Scope: "write:notifications", Handle: h.clearNotifications},
		{Method: "GET", Path: one, Access: actor, Class: read, Scope: "read:notifications", Handle: h.getNotification},
		{Method: "POST", Path: one + "/dismiss", Access: actor, Class: ratelimit.React, Scope: "write:notifications", Handle: h.dismissNotification},
	}
}

// notificationTypes lacks approvals, since Mastodon has no such type.
var notificationTypes = map[blog.NotificationType]string{
	blog.LikeNotification:      "favourite",
	blog.RepostNotification:    "reblog",
	blog.CommentNotification:   "mention",
	blog.MentionNotification:   "mention",
	blog.ReplyNotification:     "mention",
	blog.SubscribeNotification: "follow",
	blog.RequestNotification:   "follow_request",
	blog.RemovalNotification:   "moderation_warning",
	blog.RejectionNotification: "moderation_warning",
}

type notificationJSON struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	CreatedAt string `json:"created_at"`
	Account   entity `json:"account"`
	Status    entity `json:"status,omitzero"`
	Warning   object `json:"moderation_warning,omitzero"`
}

var warningTexts = map[blog.NotificationType]string{
	blog.RemovalNotification:   "A moderator removed one of your posts.",
	blog.RejectionNotification: "A moderator did not accept one of your posts.",
}

func warningOf(n notification.Seen, author entity) object {
	return object{
		"id": notificationID(n), "action": "delete_statuses", "text": warningTexts[n.Type], "status_ids": none,
		"target_account": author, "appeal": nil, "created_at": timestamp(n.ID.Time()),
	}
}

func notificationID(n notification.Seen) string { return spellID(n.ID) }

func (p *presenter) notifications(all []notification.Seen) ([]entity, error) {
	var senders []blog.User
	var posts []*blog.Post
	var comments []reaction.Comment
	for _, n := range all {
		if senders = append(senders, n.By); !n.Comment.IsZero() {
			comment := blog.Comment{Post: n.Post, ID: n.Comment, Login: n.From, Text: n.Text, FollowersOnly: n.FollowersOnly}
			comments = append(comments, reaction.Under(n.Audience, comment, n.By))
		} else if n.About != nil {
			posts = append(posts, n.About)
		}
	}
	entities, accountsErr := p.accounts(senders)
	statuses, statusesErr := p.statuses(posts)
	replies, repliesErr := p.repliesTo(p.viewer.Login, comments)
	if err := cmp.Or(accountsErr, statusesErr, repliesErr); err != nil {
		return nil, err
	}
	for i, n := range all {
		shown := notificationJSON{ID: notificationID(n), Type: notificationTypes[n.Type], CreatedAt: timestamp(n.ID.Time()), Account: entities[i]}
		if n.IsFromSite() {
			shown.Warning = warningOf(n, entities[i])
		}
		if !n.Comment.IsZero() {
			shown.Status, replies = replies[0], replies[1:]
		} else if n.About != nil {
			shown.Status, statuses = statuses[0], statuses[1:]
		}
		entities[i] = append(openObject(shown), '}')
	}
	return entities, nil
}

func (h *handler) listNotifications(w http.ResponseWriter, r *route.Request) error {
	asked, err := windowOf(&r.Params, idDigits, othersAPage)
	if err != nil {
		return err
	}
	markers, err := h.Markers.Of(r.Context(), r.Caller.Login)
	if err != nil {
		return err
	}
	asked.above = max(asked.above, markers[marker.Cleared].LastRead)
	wanted, unwanted, sender := listParam(r, "types"), listParam(r, "exclude_types"), r.Params.Word("account_id")
	isWanted := func(n blog.Notification) bool {
		kind := notificationTypes[n.Type]
		return kind != "" && (wanted == nil || slices.Contains(wanted, kind)) && !slices.Contains(unwanted, kind) && (sender == "" || sender == accountID(n.From))
	}
	all := pagesWithin(asked, func(n notification.Seen) blog.PostID { return n.ID }, func(query blog.PageQuery) ([]notification.Seen, bool, error) {
		page, err := h.Notifications.Page(r.Context(), r.Caller, query, isWanted)
		return page.Seen, page.HasOlder, err
	})
	page, err := fill(asked, all, notificationID, everything)
	if err != nil {
		return err
	}
	if len(page) > 0 {
		linkPages(w, r, notificationID(page[0]), notificationID(page[len(page)-1]))
	}
	return writeAll(h, w, r, (*presenter).notifications, page)
}

func (h *handler) countUnread(w http.ResponseWriter, r *route.Request) error {
	count, err := h.Notifications.Unread(r.Context(), r.Caller, blog.ApprovalNotification)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"count": count})
}

var errNoNotification = blog.Errorf(blog.NotFound, "there is no such notification")

func pathNotification(r *route.Request) (blog.PostID, error) {
	id, ok := parseID(r.PathText("notification"))
	if !ok {
		return id, errNoNotification
	}
	return id, nil
}

func (h *handler) getNotification(w http.ResponseWriter, r *route.Request) error {
	id, err := pathNotification(r)
	if err != nil {
		return err
	}
	seen, err := h.Notifications.Get(r.Context(), r.Caller, id)
	if err != nil {
		return err
	}
	if notificationTypes[seen.Type] == "" {
		return errNoNotification
	}
	return writeOne(h, w, r, (*presenter).notifications, seen)
}

func (h *handler) dismissNotification(w http.ResponseWriter, r *route.Request) error {
	id, err := pathNotification(r)
	if err != nil {
		return err
	}
	return done(w, h.Notifications.Dismiss(r.Context(), r.Caller, id))
}

// clearNotifications takes one write however many there are: apps are shown only those above a marker.
func (h *handler) clearNotifications(w http.ResponseWriter, r *route.Request) error {
	if err := h.Notifications.MarkRead(r.Context(), r.Caller, blog.PostID{}); err != nil {
		return err
	}
	newest, err := h.Notifications.ReadThrough(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	if !newest.IsZero() {
		_, err = h.Markers.Set(r.Context(), r.Caller.Login, marker.Cleared, spellID(newest))
	}
	return done(w, err)
}
