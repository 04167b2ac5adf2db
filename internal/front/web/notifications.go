package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/notification"
)

const (
	notificationsPerPage = blog.MaxPageLimit
	// excerptLength is how much of a comment or a caption a notification quotes.
	excerptLength = 160
)

// notice is a notification as the templates see one, with the older ones that it stands for.
type notice struct {
	notification.Seen
	Others int
	// Card is nil unless it is about a post.
	Card *card
}

func (n notice) Sender() person { return person{n.By} }

// Path is where to see what happened, or to answer it.
func (n notice) Path(caller *person) string {
	switch {
	case n.Type == blog.RequestNotification:
		return "/app/requests"
	case n.Type == blog.SubscribeNotification:
		return caller.AppPath() + "/followers"
	case n.Type == blog.ApprovalNotification:
		return profilePath(n.From)
	case n.Comment.IsZero():
		return refPath(n.Post)
	}
	return refPath(n.Post) + "#" + commentElement(n.Comment)
}

func (n notice) ActionText() string {
	if n.Type == blog.MentionNotification && !n.Comment.IsZero() {
		return "mentioned you in a comment"
	}
	return actionTexts[n.Type]
}

var actionTexts = map[blog.NotificationType]string{
	blog.LikeNotification:      "liked your post",
	blog.CommentNotification:   "commented on your post",
	blog.MentionNotification:   "mentioned you in a post",
	blog.ReplyNotification:     "also commented on a post",
	blog.ApprovalNotification:  "approved your request",
	blog.SubscribeNotification: "subscribed to you",
	blog.RequestNotification:   "asked to subscribe to you",
}

func (n notice) Excerpt() string {
	if n.Type == blog.MentionNotification && n.Comment.IsZero() {
		return shortened(card{Post: n.About}.Blurb(), excerptLength)
	}
	return shortened(n.Text, excerptLength)
}

// absorbs reports whether another says the same but for who did it. One that has words of its own, or
// that leads to its sender, never does.
func (n notice) absorbs(other notification.Seen) bool {
	return n.Type == other.Type && n.Post == other.Post && n.Read == other.Read && n.Excerpt() == "" && n.Type != blog.ApprovalNotification
}

type inbox struct {
	Notices []notice
	IsFirst bool
	Next    string
}

func (h *handler) notificationsPage(r *route.Request) (page, error) {
	before, err := r.Params.PostID("before")
	if err != nil {
		return page{}, err
	}
	// The mark also passes those that are not shown, which every page would otherwise read again.
	var newest blog.PostID
	if before.IsZero() && r.Method == http.MethodGet {
		if newest, err = h.Notifications.NewestUnread(r.Context(), r.Caller); err != nil {
			return page{}, err
		}
	}
	found, hasOlder, err := h.Notifications.Page(r.Context(), r.Caller, blog.PageQuery{Limit: notificationsPerPage, Before: before})
	if err != nil {
		return page{}, err
	}
	shown := inbox{IsFirst: before.IsZero()}
	if hasOlder {
		shown.Next = "?before=" + found[len(found)-1].ID.String()
	}
	if shown.Notices, err = h.noticesOf(r, found); err != nil {
		return page{}, err
	}
	if !newest.IsZero() {
		err = h.Notifications.MarkRead(r.Context(), r.Caller, newest)
	}
	return page{Template: "notifications", Title: "Notifications", Section: "notifications", Data: shown}, err
}

func (h *handler) noticesOf(r *route.Request, found []notification.Seen) (notices []notice, _ error) {
	var posts []*blog.Post
	for _, seen := range found {
		if i := slices.IndexFunc(notices, func(n notice) bool { return n.absorbs(seen) }); i >= 0 {
			notices[i].Others++
			continue
		}
		if notices = append(notices, notice{Seen: seen}); seen.About != nil && !slices.Contains(posts, seen.About) {
			posts = append(posts, seen.About)
		}
	}
	cards, err := h.cardsOf(r, posts...)
	if err != nil {
		return nil, err
	}
	for i, n := range notices {
		if n.About != nil {
			notices[i].Card = &cards[slices.Index(posts, n.About)]
		}
	}
	return notices, nil
}

// unreadLabel is what the mark on the caller's notifications says, or "" for no mark.
func (h *handler) unreadLabel(r *route.Request) (string, error) {
	unread, err := h.Notifications.Unread(r.Context(), r.Caller)
	switch unread {
	case 0:
		return "", err
	case notification.MaxUnread:
		return strconv.Itoa(unread-1) + "+", err
	}
	return strconv.Itoa(unread), err
}

// unread answers the script that keeps the mark current.
func (h *handler) unread(w http.ResponseWriter, r *route.Request) error {
	label, err := h.unreadLabel(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(label)
}
