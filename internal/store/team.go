package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Applications holds those of the people who wait for an account.
type Applications interface {
	// AddApplication reports false if another has a login of the same shape.
	AddApplication(ctx context.Context, application blog.Application) (bool, error)
	// Application finds the one whose login has a shape.
	Application(ctx context.Context, shape blog.Login) (application blog.Application, found bool, err error)
	// Applications pages through them, oldest first.
	Applications(ctx context.Context, after blog.ID, limit int) ([]blog.Application, error)
	// DeleteApplication leaves a later one for the same login alone.
	DeleteApplication(ctx context.Context, application blog.Application) error
}

// Held holds pointers to the posts that wait for a moderator. A store that can find those by itself keeps none.
type Held interface {
	SetHeld(ctx context.Context, post blog.PostRef, waits bool) error
	// HeldPosts pages through them, by their ids.
	HeldPosts(ctx context.Context, span blog.Span) ([]blog.PostRef, error)
}

// Keys holds service keys.
type Keys interface {
	// AddKey reports false if another has that name.
	AddKey(ctx context.Context, key blog.ServiceKey) (bool, error)
	// Keys returns them all, in no stated order.
	Keys(ctx context.Context) ([]blog.ServiceKey, error)
	DeleteKey(ctx context.Context, name string) error
}

// Audit holds the acts of moderators and admins. Deleting an account erases none of them.
type Audit interface {
	AddAct(ctx context.Context, act blog.Act) error
	Act(ctx context.Context, id blog.ID) (act blog.Act, found bool, err error)
	// Acts pages through those before an id, newest first. A zero id starts at the newest.
	Acts(ctx context.Context, before blog.ID, limit int) ([]blog.Act, error)
}

// Documents holds a few small texts of the whole site's, by name.
type Documents interface {
	// Document returns "" for one that is not stored.
	Document(ctx context.Context, name string) (string, error)
	// PutDocument wins over the one before it, whatever the clocks say.
	PutDocument(ctx context.Context, name, text string) error
}
