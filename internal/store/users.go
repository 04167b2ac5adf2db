package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Users holds accounts. Those of other servers are in a table of their own, which their logins choose.
type Users interface {
	// CreateUser reports false if the login is, or ever was, taken.
	CreateUser(ctx context.Context, user blog.User) (bool, error)
	// ReplaceUser reports false if the stored user is not at oldRevision.
	ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error)
	// User returns the zero User for a login that was never taken.
	User(ctx context.Context, login blog.Login) (blog.User, error)
	// Users pages through all users, deleted and reserved ones too, in an order of the store's own.
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	// RemoteUsers is Users for those of other servers, whom that leaves out.
	RemoteUsers(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	// PurgeUser runs the store's list of erasers, which remove a deleted user's
	// part in every table but this one. Posts and tokens that are written later are ignored.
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

// Bindings holds the logins that a gateway's ids stand for.
type Bindings interface {
	// Binding returns "" for an id that is not bound.
	Binding(ctx context.Context, id blog.SecretHash) (blog.Login, error)
	// ReplaceBinding reports false unless id was bound to old, or already is to login. Either may be "".
	ReplaceBinding(ctx context.Context, id blog.SecretHash, old, login blog.Login) (bool, error)
}

// Avatars holds one small image file for each user.
type Avatars interface {
	// PutAvatar with no data removes it.
	PutAvatar(ctx context.Context, login blog.Login, data []byte) error
	// Avatar returns no data if there is none.
	Avatar(ctx context.Context, login blog.Login) ([]byte, error)
}
