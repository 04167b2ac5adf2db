package backup

import (
	"context"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// onPost is the part of a record that names a post.
type onPost struct {
	Author blog.Login  `json:"author,omitzero"`
	Post   blog.PostID `json:"post,omitzero"`
}

func on(post blog.PostRef) onPost { return onPost{Author: post.Author, Post: post.ID} }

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

func (*likeRecord) kind() string { return "like" }

func (r *likeRecord) users() []blog.Login { return []blog.Login{r.Author, r.Login} }

func (r *likeRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	there, err := to.Store.Liked(ctx, r.Login, []blog.PostRef{r.ref()})
	if err != nil {
		return false, err
	}
	if len(there) > 0 || !to.admits(r) {
		return false, nil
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
				return &commentRecord{onPost: on(c.Post), ID: c.ID, Login: c.Login, Text: c.Text, FollowersOnly: c.FollowersOnly}
			})
		})
	},
}

type commentRecord struct {
	onPost
	ID            blog.ID    `json:"id"`
	Login         blog.Login `json:"login"`
	Text          string     `json:"text"`
	FollowersOnly bool       `json:"followers_only,omitzero"`
}

func (*commentRecord) kind() string { return "comment" }

func (r *commentRecord) users() []blog.Login { return []blog.Login{r.Author, r.Login} }

func (r *commentRecord) check() error {
	if r.ID.IsZero() || r.Text == "" {
		return errors.New("a comment needs an id and a text")
	}
	return r.onPost.check()
}

func (r *commentRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	_, there, err := to.Store.Comment(ctx, r.ref(), r.ID)
	if err != nil {
		return false, err
	}
	if there || !to.admits(r) {
		return false, nil
	}
	if has, err := to.hasPost(ctx, r.onPost); !has {
		return false, err
	}
	return true, to.Store.AddComment(ctx, blog.Comment{Post: r.ref(), ID: r.ID, Login: r.Login, Text: r.Text, FollowersOnly: r.FollowersOnly})
}

var notificationSection = section{blank: func() record { return &notificationRecord{} }, dump: dumpNotifications}
