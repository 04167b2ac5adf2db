// Package discovery finds things: the posts of Everyone and of a tag, and people, tags and posts by what is typed.
// It reads pointers and terms, so that no request reads every account.
package discovery

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that discovery uses.
type Store interface {
	AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	RemoveTag(ctx context.Context, tag blog.Tag, posts ...blog.PostRef) error
	Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error)
	Tags(ctx context.Context, start blog.Tag, limit int) ([]blog.Tag, error)
	AllTags(ctx context.Context) iter.Seq2[blog.Tag, error]

	AddListed(ctx context.Context, posts []blog.PostRef) error
	RemoveListed(ctx context.Context, posts []blog.PostRef) error
	Listed(ctx context.Context, span blog.Span) ([]blog.PostRef, error)

	SetTerms(ctx context.Context, login blog.Login, terms []blog.Term) error
	Terms(ctx context.Context, kind blog.TermKind, start string, first int) ([]blog.Term, error)

	User(ctx context.Context, login blog.Login) (blog.User, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
}

// Config is what a Service needs.
type Config struct {
	Store Store
	// IsShared says that other instances may be posting.
	IsShared bool
	Accounts interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Posts      *post.Service
	Visibility *visibility.Rule
	Notices    changes.Bus
	Caches     cache.Registry
	// CacheBytes bounds the cached pointers of Everyone; 0 caches nothing.
	CacheBytes int64
	Log        *slog.Logger
}

// Service applies the rules.
type Service struct {
	config Config
	// newest has one entry: the first stored pointers of Everyone.
	newest  *cache.Cache[struct{}, []blog.PostRef]
	pending pending
}

// New returns a Service, which must be flushed before its store is closed.
func New(config Config) *Service {
	s := &Service{config: config, newest: cache.New(config.Caches, cache.Spec[struct{}, []blog.PostRef]{
		Name: "everyone", MaxBytes: config.CacheBytes,
		BytesOf:   func(refs []blog.PostRef) int { return 48 * cap(refs) },
		ClearedBy: []blog.ChangeKind{blog.EveryoneChanged, blog.UserErased},
	})}
	config.Notices.Listen(s.notice)
	if config.IsShared {
		s.pending.missedAt = time.Now()
	}
	return s
}
