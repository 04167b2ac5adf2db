package api

import (
	"cmp"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/view"
)

const defaultNotificationLimit = 50

type notificationJSON struct {
	ID   blog.PostID           `json:"id"`
	Type blog.NotificationType `json:"type"`
	personJSON
	Post      postRefJSON `json:"post,omitzero"`
	Comment   blog.ID     `json:"comment,omitzero"`
	Text      string      `json:"text,omitzero"`
	CreatedAt string      `json:"created_at"`
	Read      bool        `json:"read"`
}

func toNotificationJSON(n notification.Seen, expand view.Expand) notificationJSON {
	return notificationJSON{
		ID:         n.ID,
		Type:       n.Type,
		personJSON: toPersonJSON(n.By, expand),
		Post:       postRefJSON{Login: n.Post.Author, ID: n.Post.ID},
		Comment:    n.Comment,
		Text:       n.Text,
		CreatedAt:  n.ID.Time().Format(millisecondsUTC),
		Read:       n.Read,
	}
}

func (h *handler) listNotifications(w http.ResponseWriter, r *route.Request) error {
	query, err := pageQuery(&r.Params, defaultNotificationLimit)
	if err != nil {
		return err
	}
	expand, err := expansion(&r.Params)
	if err != nil {
		return err
	}
	page, err := h.Notifications.Page(r.Context(), r.Caller, query, notification.All)
	if err != nil {
		return err
	}
	shown := make([]notificationJSON, len(page.Seen))
	for i, n := range page.Seen {
		shown[i] = toNotificationJSON(n, expand)
	}
	var oldest, newest blog.PostID
	if len(page.Seen) > 0 {
		newest = page.Seen[0].ID
	}
	if page.HasOlder {
		oldest = page.Seen[len(page.Seen)-1].ID
	}
	linkPages(w, r, oldest, cmp.Or(page.Resume, newest, query.After))
	return writeJSON(w, http.StatusOK, shown)
}

func (h *handler) readNotifications(w http.ResponseWriter, r *route.Request) error {
	through, err := r.Params.PostID("through")
	if err != nil {
		return err
	}
	return noContent(w, h.Notifications.MarkRead(r.Context(), r.Caller, through))
}
