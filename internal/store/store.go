// Package store states what a database must do. Services declare the few
// methods that they need; package storetest holds every Store to this contract.
//
// A store knows no permissions. Its failures are blog.Unavailable, after which
// a write may or may not have happened. Every write can safely be repeated.
package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Store is a whole site's data.
type Store interface {
	Users
	Tokens
	Subscriptions
	Posts

	// Site identifies the data, and shows that the database answers.
	Site(ctx context.Context) (blog.Site, error)
	// SetRestoredFrom records which site's backup is restored here.
	SetRestoredFrom(ctx context.Context, siteID string) error
	Close() error
}

// Users holds accounts.
type Users interface {
	// CreateUser reports false if the login is, or ever was, taken.
	CreateUser(ctx context.Context, user blog.User) (bool, error)
	// ReplaceUser reports false if the stored user is not at oldRevision.
	ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error)
	// User returns the zero User for a login that was never taken.
	User(ctx context.Context, login blog.Login) (blog.User, error)
	// Users pages through all users, deleted ones too, in an order of the store's own.
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	// PurgeUser removes a deleted user's posts, tokens and subscriptions, both
	// ways. Posts and tokens that are written later are ignored.
	PurgeUser(ctx context.Context, login blog.Login) error
}

// Tokens holds sign-ins.
type Tokens interface {
	AddToken(ctx context.Context, token blog.Token) error
	// ExtendToken stores a new expiry, but never brings back a deleted token.
	ExtendToken(ctx context.Context, token blog.Token) error
	// Token may return an expired token.
	Token(ctx context.Context, id blog.TokenID) (token blog.Token, found bool, err error)
	DeleteToken(ctx context.Context, id blog.TokenID) error
}

// Subscriptions holds who reads whom. Its lists are sorted by bytes.
type Subscriptions interface {
	Subscribe(ctx context.Context, reader, author blog.Login) error
	Unsubscribe(ctx context.Context, reader, author blog.Login) error
	IsSubscribed(ctx context.Context, reader, author blog.Login) (bool, error)
	CountSubscriptions(ctx context.Context, reader blog.Login) (int, error)
	Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error)
	Followers(ctx context.Context, author, after blog.Login, limit int) ([]blog.Login, error)
}

// Posts holds posts and their bytes.
type Posts interface {
	// AddPost stores a post and its files in one atomic write. Repeating it
	// undoes neither an edit nor a deletion. A Deleted post, which must have an
	// id that is not stored, leaves only its mark.
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	// Post also finds the remains of a deleted post.
	Post(ctx context.Context, author blog.Login, id blog.PostID) (post blog.Post, found bool, err error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	// EditPost changes a stored post, unless it is deleted. Alts, if given, has one text an image.
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	// DeletePost empties and marks a stored post, and removes its files.
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) (data []byte, found bool, err error)
}
