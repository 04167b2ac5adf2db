package store

import (
	"context"
	"iter"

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
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (comment blog.Comment, found bool, err error)
	// Comments pages through a post's, oldest first.
	Comments(ctx context.Context, post blog.PostRef, after blog.ID, limit int) ([]blog.Comment, error)
	// Commenters returns the writers among the last few comments before one, newest first.
	Commenters(ctx context.Context, post blog.PostRef, before blog.ID, few int) ([]blog.Login, error)
	// DeleteComment leaves a mark in place of a stored comment, and erases the notifications that it caused.
	DeleteComment(ctx context.Context, comment blog.Comment) error

	// ReactionsBy yields pointers to a user's likes, comments and reposts. One may lead nowhere.
	ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error]
	// PurgePost erases the likes, comments, reposts, counts and notifications of a deleted post, and its place in Everyone.
	PurgePost(ctx context.Context, post blog.PostRef) error
	// RepairReactionsBy finishes a user's writes that were interrupted, and returns the posts that they were on.
	RepairReactionsBy(ctx context.Context, login blog.Login) ([]blog.PostRef, error)
	// EraseReactions removes a deleted user's like, comments and repost from a post, where they raced the deletion.
	EraseReactions(ctx context.Context, post blog.PostRef, login blog.Login) error
}

// Reposts holds each as its Row among its user's posts, and as a pointer from the post that it is of.
type Reposts interface {
	// AddRepost never brings back one that was deleted.
	AddRepost(ctx context.Context, repost blog.Repost) error
	DeleteRepost(ctx context.Context, repost blog.Repost) error
	// Reposted returns a user's reposts of any of the posts, in one query. One whose write failed may lack its Row.
	Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.Repost, error)
	// Reposts pages through a post's, which are sorted by login.
	Reposts(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Repost, error)
}
