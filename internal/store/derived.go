package store

import (
	"context"
	"iter"
	"time"
	"unicode"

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
	RemoveTag(ctx context.Context, tag blog.Tag, posts ...blog.PostRef) error
	// Tagged pages through a tag's posts, by their ids.
	Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error)
	// Tags lists those in use that have a start, which must not be empty, sorted by bytes.
	Tags(ctx context.Context, start blog.Tag, limit int) ([]blog.Tag, error)
	// AllTags yields those in use, in an order of the store's own.
	AllTags(ctx context.Context) iter.Seq2[blog.Tag, error]
}

// Listings holds pointers to the posts of Everyone. A store that can find those by itself keeps none.
type Listings interface {
	// AddListed never brings back the pointer to a post that has been purged.
	AddListed(ctx context.Context, posts []blog.PostRef) error
	RemoveListed(ctx context.Context, posts []blog.PostRef) error
	// Listed pages through them, by their ids.
	Listed(ctx context.Context, span blog.Span) ([]blog.PostRef, error)
}

// Terms finds people by the start of a word. It is derived from Users.
type Terms interface {
	// SetTerms replaces a user's.
	SetTerms(ctx context.Context, login blog.Login, terms []blog.Term) error
	// Terms returns those of a kind that have a start, which must not be empty, sorted by word and login.
	// It returns at most blog.TermShards times first, and among those at least the first so many.
	Terms(ctx context.Context, kind blog.TermKind, start string, first int) ([]blog.Term, error)
}

// PastAll returns a text that sorts after all others that have a start.
func PastAll(start string) string { return start + string(unicode.MaxRune) }

// Activity holds running totals of posting.
type Activity interface {
	PutActivity(ctx context.Context, total blog.Activity) error
	// ActivityAt returns zero for a total that is not stored.
	ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error)
	ActivityIn(ctx context.Context, period string) ([]blog.Activity, error)
	DeleteActivity(ctx context.Context, period string) error
}
