package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/words"
)

const (
	noticesPerPage = 50
	// mostGathered bounds the notifications that one page's notices stand for.
	mostGathered = 2000
	// readParam is how far the caller had read when they opened the list. It keeps
	// what was new then marked as new, on later pages and as more arrive.
	readParam = "read"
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
	case n.IsFromSite():
		return aboutPath
	case n.Type == blog.RequestNotification:
		return "/app/requests"
	case n.Type == blog.SubscribeNotification:
		return caller.AppPath() + "/followers"
	case n.Type == blog.ApprovalNotification:
		return profilePath(n.From)
	case n.Comment.IsZero():
		return refPath(n.Post)
	}
	return commentLink(n.Post, n.Comment)
}

func (n notice) ActionText() words.Text {
	switch {
	case n.Type == blog.MentionNotification && !n.Comment.IsZero():
		return words.New("mentioned you in a comment")
	case n.Others > 0 && crowdTexts[n.Type] != "":
		return crowdTexts[n.Type].With(n.Others)
	}
	return actionTexts[n.Type].With()
}

var crowdTexts = map[blog.NotificationType]words.Format{
	blog.LikeNotification:      "and %d others liked your post",
	blog.RepostNotification:    "and %d others reposted your post",
	blog.SubscribeNotification: "and %d others subscribed to you",
	blog.RequestNotification:   "and %d others asked to subscribe to you",
}

var actionTexts = map[blog.NotificationType]words.Format{
	blog.LikeNotification:      "liked your post",
	blog.RepostNotification:    "reposted your post",
	blog.CommentNotification:   "commented on your post",
	blog.MentionNotification:   "mentioned you in a post",
	blog.ReplyNotification:     "also commented on a post",
	blog.ApprovalNotification:  "approved your request",
	blog.SubscribeNotification: "subscribed to you",
	blog.RequestNotification:   "asked to subscribe to you",
	blog.RemovalNotification:   "A moderator removed your post",
	blog.RejectionNotification: "A moderator did not accept your post",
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
	// Address is the page's own, with readParam.
	Address, Next string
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
	read, err := h.readThrough(r)
	if err != nil {
		return page{}, err
	}
	notices, next, err := h.gather(r, before, read)
	if err != nil {
		return page{}, err
	}
	if err := h.illustrate(r, notices); err != nil {
		return page{}, err
	}
	shown := inbox{Notices: notices, IsFirst: before.IsZero(), Address: inboxAddress(read, before)}
	if !next.IsZero() {
		shown.Next = inboxAddress(read, next)
	}
	if !newest.IsZero() {
		err = h.Notifications.MarkRead(r.Context(), r.Caller, newest)
	}
	return page{Template: "notifications", Title: words.New("Notifications"), Section: "notifications", Data: shown}, err
}

func inboxAddress(read, before blog.PostID) string {
	if before.IsZero() {
		return "?" + readParam + "=" + read.String()
	}
	return "?" + readParam + "=" + read.String() + "&before=" + before.String()
}

// readThrough is never zero, which an address could not carry.
func (h *handler) readThrough(r *route.Request) (blog.PostID, error) {
	read, err := r.Params.PostID(readParam)
	if err != nil {
		return read, err
	}
	if !read.IsZero() {
		return read, nil
	}
	read, err = h.Notifications.ReadThrough(r.Context(), r.Caller)
	return cmp.Or(read, blog.FirstPostIDAt(time.Unix(0, 0))), err
}

// gather reads notifications until they make a page of notices. It returns where the next page starts, or zero.
func (h *handler) gather(r *route.Request, before, read blog.PostID) (notices []notice, next blog.PostID, _ error) {
	gathered := 0
	for seen, err := range h.Notifications.List(r.Context(), r.Caller, before) {
		if err != nil {
			return nil, next, err
		}
		seen.Read = seen.ID.Compare(read) <= 0
		i := slices.IndexFunc(notices, func(n notice) bool { return n.absorbs(seen) })
		switch {
		case gathered == mostGathered, i < 0 && len(notices) == noticesPerPage:
			return notices, next, nil
		case i < 0:
			notices = append(notices, notice{Seen: seen})
		default:
			notices[i].Others++
		}
		gathered, next = gathered+1, seen.ID
	}
	return notices, blog.PostID{}, nil
}

// illustrate gives each notice the card of its post.
func (h *handler) illustrate(r *route.Request, notices []notice) error {
	var posts []*blog.Post
	for _, n := range notices {
		if n.About != nil && !slices.Contains(posts, n.About) {
			posts = append(posts, n.About)
		}
	}
	cards, err := h.cardsOf(r, posts...)
	if err != nil {
		return err
	}
	for i, n := range notices {
		if n.About != nil {
			notices[i].Card = &cards[slices.Index(posts, n.About)]
		}
	}
	return nil
}

// unreadLabel is what the mark on the caller's notifications says, or "" for no mark.
func (h *handler) unreadLabel(r *route.Request) (string, error) {
	unread, err := h.Notifications.Unread(r.Context(), r.Caller)
	if unread == 0 {
		return "", err
	}
	return count(unread).String(), err
}

// unread answers the script that keeps the mark current. That may still ask as its user signs out, who then has no mark.
func (h *handler) unread(w http.ResponseWriter, r *route.Request) (err error) {
	var label string
	if isSignedIn(r) {
		if label, err = h.unreadLabel(r); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(label)
}
