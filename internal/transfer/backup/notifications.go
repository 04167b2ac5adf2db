package backup

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

type notificationRecord struct {
	ID   blog.PostID           `json:"id"`
	To   blog.Login            `json:"to"`
	From blog.Login            `json:"from"`
	Type blog.NotificationType `json:"type"`
	onPost
	Comment   blog.ID `json:"comment,omitzero"`
	Dismissed bool    `json:"dismissed,omitzero"`
}

func (*notificationRecord) kind() string { return "notification" }

func (r *notificationRecord) users() []blog.Login {
	return []blog.Login{r.To, r.From, cmp.Or(r.Author, r.To)}
}

func (r *notificationRecord) check() error {
	if r.ID.IsZero() || r.Type == "" {
		return errors.New("a notification needs an id and a type")
	}
	return nil
}

func dumpNotifications(ctx context.Context, d *dump) error {
	return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
		// One that is erased is from nobody, and so is left out.
		return writeAll(d, blog.WalkNotifications(ctx, login, d.Store.Notifications), func(n blog.Notification) record {
			return &notificationRecord{ID: n.ID, To: n.To, From: n.From, Type: n.Type, onPost: on(n.Post), Comment: n.Comment, Dismissed: n.Dismissed}
		})
	})
}

func (r *notificationRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	_, there, err := to.Store.Notification(ctx, r.To, r.ID)
	if err != nil {
		return false, err
	}
	if there || time.Since(r.ID.Time()) > blog.NotificationLifetime || !to.admits(r) {
		return false, nil
	}
	if has, err := r.hasSubject(ctx, to); !has {
		return false, err
	}
	n := blog.Notification{ID: r.ID, To: r.To, From: r.From, Type: r.Type, Post: r.ref(), Comment: r.Comment}
	first, err := to.Store.AddNotification(ctx, n)
	if err != nil {
		return false, err
	}
	if first == r.ID && r.Dismissed {
		return true, to.Store.DismissNotification(ctx, n)
	}
	return first == r.ID, nil
}

func (r *notificationRecord) hasSubject(ctx context.Context, to *restore) (bool, error) {
	switch {
	case r.From == r.To: // It is from the site, and tells of a post that is gone.
	case !r.Comment.IsZero():
		comment, _, err := to.Store.Comment(ctx, r.ref(), r.Comment)
		return !comment.IsDeleted(), err
	case !r.Post.IsZero():
		return to.hasPost(ctx, r.onPost)
	}
	return true, nil
}

var readSection = section{
	blank: func() record { return &readRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			through, err := d.Store.ReadThrough(ctx, login)
			if err != nil {
				return err
			}
			if through.IsZero() {
				return nil
			}
			return d.write(&readRecord{Login: login, Through: through})
		})
	},
}

// readRecord says how far a user has read their notifications.
type readRecord struct {
	Login   blog.Login  `json:"login"`
	Through blog.PostID `json:"through"`
}

func (*readRecord) kind() string { return "read" }

func (*readRecord) check() error { return nil }

func (r *readRecord) users() []blog.Login { return []blog.Login{r.Login} }

func (r *readRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	there, err := to.Store.ReadThrough(ctx, r.Login)
	if err != nil {
		return false, err
	}
	if there.Compare(r.Through) >= 0 || !to.admits(r) {
		return false, nil
	}
	return true, to.Store.SetReadThrough(ctx, r.Login, r.Through)
}
