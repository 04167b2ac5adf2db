package store

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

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

// Tags holds pointers from tags to posts.
type Tags interface {
	AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	RemoveTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	// Tagged pages through a tag's posts, by their ids.
	Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error)
	// Tags lists those in use that are from or sort after it, by bytes.
	Tags(ctx context.Context, from blog.Tag, limit int) ([]blog.Tag, error)
}

// Activity holds running totals of posting.
type Activity interface {
	PutActivity(ctx context.Context, total blog.Activity) error
	// ActivityAt returns zero for a total that is not stored.
	ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error)
	ActivityIn(ctx context.Context, period string) ([]blog.Activity, error)
	DeleteActivity(ctx context.Context, period string) error
}
