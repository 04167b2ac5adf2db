package store

import (
	"context"
	"iter"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Reactions holds likes and comments, for reading by post and by user.
type Reactions interface {
	// SetLike gives or withdraws a like. It wins over the call before it, whatever the clocks say.
	SetLike(ctx context.Context, like blog.Like, stands bool) error
	// Likes pages through a post's, which are sorted by login.
	Likes(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Like, error)
	// Liked returns those of the posts that login likes, in one query.
	Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error)
	// LikedPosts pages through the posts that login likes, by their ids.
	LikedPosts(ctx context.Context, login blog.Login, span blog.Span) ([]blog.PostRef, error)

	// AddComment never brings back a deleted one.
	AddComment(ctx context.Context, comment blog.Comment) error
	// Comment also finds the mark of a deleted one.
	Comment(ctx context.Context, post blog.PostRef, id blog.PostID) (comment blog.Comment, found bool, err error)
	// Comments pages through a post's, oldest first.
	Comments(ctx context.Context, post blog.PostRef, after blog.PostID, limit int) ([]blog.Comment, error)
	// Commenters returns the writers among the last few comments before one, newest first.
	Commenters(ctx context.Context, post blog.PostRef, before blog.PostID, few int) ([]blog.Login, error)
	// DeleteComment leaves a mark in place of a stored comment, and erases the notifications that it caused.
	DeleteComment(ctx context.Context, comment blog.Comment) error

	// ReactionsBy yields pointers to a user's likes and comments. One may lead nowhere.
	ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error]
	// PurgePost erases the likes, comments, counts and notifications of a deleted post.
	PurgePost(ctx context.Context, post blog.PostRef) error
	// MendReactions finishes writes that were interrupted, and erases those that raced a deletion.
	MendReactions(ctx context.Context) error
}

// Counts holds numbers that would take too long to count for each reader.
type Counts interface {
	// Count counts afresh the rows of those whom counts accepts. It gives up, and reports false, once it has read more than most rows.
	Count(ctx context.Context, key blog.CountKey, counts func(blog.Login) bool, most int) (count int, finished bool, err error)
	// PutCount loses to a count that began later.
	PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error
	// Counts returns the stored numbers of a CountKey's Subject.
	Counts(ctx context.Context, subject blog.PostRef) (map[blog.Counted]int, error)
}

// Suspensions lists the users who are suspended. It is derived from Users.
type Suspensions interface {
	SetSuspension(ctx context.Context, login blog.Login, suspended bool) error
	// Suspensions pages through them, sorted by bytes.
	Suspensions(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error)
}

// Notifications holds them for blog.NotificationLifetime from the time in their ids.
type Notifications interface {
	// AddNotification returns the id of the first that was added for the cause, which is the one that is kept.
	AddNotification(ctx context.Context, notification blog.Notification) (blog.PostID, error)
	// Notifications pages through a user's. Erased ones may be among them.
	Notifications(ctx context.Context, to blog.Login, span blog.Span) ([]blog.Notification, error)
	Notification(ctx context.Context, to blog.Login, id blog.PostID) (notification blog.Notification, found bool, err error)
	// DismissNotification marks a stored one.
	DismissNotification(ctx context.Context, notification blog.Notification) error
	// WithdrawNotification removes the one of a cause that can happen again, and is then told again.
	WithdrawNotification(ctx context.Context, cause blog.Notification) error
	// EraseNotification removes one whose cause is gone for good.
	EraseNotification(ctx context.Context, notification blog.Notification) error
	// ReadThrough returns the id of the newest that a user has read, or zero.
	ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error)
	// SetReadThrough never moves that back.
	SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error
}

// Tags holds pointers from tags to posts.
type Tags interface {
	AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	RemoveTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	// Tagged pages through a tag's posts, by their ids.
	Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error)
	// Tags lists those in use that are from or sort after it, by bytes.
	Tags(ctx context.Context, from blog.Tag, limit int) ([]blog.Tag, error)
}

// Avatars holds one small image file for each user.
type Avatars interface {
	// PutAvatar with no data removes it.
	PutAvatar(ctx context.Context, login blog.Login, data []byte) error
	// Avatar returns no data if there is none.
	Avatar(ctx context.Context, login blog.Login) ([]byte, error)
}
