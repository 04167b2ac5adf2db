package backup

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

var avatarSection = section{
	blank: func() record { return &avatarRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			data, err := d.Store.Avatar(ctx, login)
			if err != nil || len(data) == 0 {
				return err
			}
			return d.write(&avatarRecord{Login: login, Data: data})
		})
	},
}

type avatarRecord struct {
	Login blog.Login `json:"login"`
	Data  []byte     `json:"data"`
}

func (*avatarRecord) kind() string          { return "avatar" }
func (*avatarRecord) check() error          { return nil }
func (r *avatarRecord) users() []blog.Login { return []blog.Login{r.Login} }

// restore brings the file only to an account that names it, and so leaves alone one who has changed it since.
func (r *avatarRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	user, err := to.Store.User(ctx, r.Login)
	if err != nil || !to.admits(r) || user.Avatar != blog.AvatarVersion(r.Data) {
		return false, err
	}
	if there, err := to.Store.Avatar(ctx, r.Login); err != nil || len(there) > 0 {
		return false, err
	}
	return true, to.Store.PutAvatar(ctx, r.Login, r.Data)
}

// onPost is the part of a record that names a post.
type onPost struct {
	Author blog.Login  `json:"author,omitzero"`
	Post   blog.PostID `json:"post,omitzero"`
}

func on(post blog.PostRef) onPost  { return onPost{Author: post.Author, Post: post.ID} }
func (o onPost) ref() blog.PostRef { return blog.PostRef{Author: o.Author, ID: o.Post} }

func (o onPost) check() error {
	if o.Post.IsZero() {
		return errors.New("a like or a comment needs a post")
	}
	return nil
}

// hasPost reports whether a post is here and not deleted.
func (r *restore) hasPost(ctx context.Context, o onPost) (bool, error) {
	post, found, err := r.Store.Post(ctx, o.Author, o.Post)
	return found && !post.Deleted, err
}

var likeSection = section{
	blank: func() record { return &likeRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachPost(ctx, func(ctx context.Context, post *blog.Post) error {
			return writeAll(d, blog.WalkLikes(ctx, post.Ref(), d.Store.Likes), func(like blog.Like) record {
				return &likeRecord{onPost: on(like.Post), Login: like.Login, At: like.At}
			})
		})
	},
}

type likeRecord struct {
	onPost
	Login blog.Login `json:"login"`
	At    time.Time  `json:"at"`
}

func (*likeRecord) kind() string          { return "like" }
func (r *likeRecord) users() []blog.Login { return []blog.Login{r.Author, r.Login} }

func (r *likeRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if there, err := to.Store.Liked(ctx, r.Login, []blog.PostRef{r.ref()}); err != nil || len(there) > 0 || !to.admits(r) {
		return false, err
	}
	if has, err := to.hasPost(ctx, r.onPost); !has {
		return false, err
	}
	return true, to.Store.SetLike(ctx, blog.Like{Post: r.ref(), Login: r.Login, At: r.At}, true)
}

var commentSection = section{
	blank: func() record { return &commentRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachPost(ctx, func(ctx context.Context, post *blog.Post) error {
			return writeAll(d, blog.WalkComments(ctx, post.Ref(), d.Store.Comments), func(c blog.Comment) record {
				return &commentRecord{onPost: on(c.Post), ID: c.ID, Login: c.Login, Text: c.Text}
			})
		})
	},
}

type commentRecord struct {
	onPost
	ID    blog.PostID `json:"id"`
	Login blog.Login  `json:"login"`
	Text  string      `json:"text"`
}

func (*commentRecord) kind() string          { return "comment" }
func (r *commentRecord) users() []blog.Login { return []blog.Login{r.Author, r.Login} }

func (r *commentRecord) check() error {
	if r.ID.IsZero() || r.Text == "" {
		return errors.New("a comment needs an id and a text")
	}
	return r.onPost.check()
}

func (r *commentRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if _, there, err := to.Store.Comment(ctx, r.ref(), r.ID); err != nil || there || !to.admits(r) {
		return false, err
	}
	if has, err := to.hasPost(ctx, r.onPost); !has {
		return false, err
	}
	return true, to.Store.AddComment(ctx, blog.Comment{Post: r.ref(), ID: r.ID, Login: r.Login, Text: r.Text})
}

var notificationSection = section{blank: func() record { return &notificationRecord{} }, dump: dumpNotifications}

type notificationRecord struct {
	ID   blog.PostID           `json:"id"`
	To   blog.Login            `json:"to"`
	From blog.Login            `json:"from"`
	Type blog.NotificationType `json:"type"`
	onPost
	Comment   blog.PostID `json:"comment,omitzero"`
	Dismissed bool        `json:"dismissed,omitzero"`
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
	if _, there, err := to.Store.Notification(ctx, r.To, r.ID); err != nil || there || time.Since(r.ID.Time()) > blog.NotificationLifetime || !to.admits(r) {
		return false, err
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
			if err != nil || through.IsZero() {
				return err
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

func (*readRecord) kind() string          { return "read" }
func (*readRecord) check() error          { return nil }
func (r *readRecord) users() []blog.Login { return []blog.Login{r.Login} }

func (r *readRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if there, err := to.Store.ReadThrough(ctx, r.Login); err != nil || there.Compare(r.Through) >= 0 || !to.admits(r) {
		return false, err
	}
	return true, to.Store.SetReadThrough(ctx, r.Login, r.Through)
}
