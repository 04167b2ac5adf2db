// Package feed builds feeds by pulling: it queries each followee's newest posts
// in parallel and merges them by time. No timeline is stored. What makes that
// fast is a cache of each author's newest posts, which all their readers share.
package feed

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	// Accounts tells whose posts are hidden.
	Accounts interface {
		Find(ctx context.Context, login blog.Login) (blog.User, error)
		FindEach(ctx context.Context, logins []blog.Login, found func(i int, user blog.User)) error
	}
	// Visibility says what a reader may see.
	Visibility *visibility.Rule
	Notices    changes.Bus
	Caches     cache.Registry
	// CacheBytes bounds the cached posts and subscription lists; 0 caches nothing.
	CacheBytes int64
	// OnPage, if set, is told how many post queries each page needed.
	OnPage func(queries int)
	// Now is time.Now unless set.
	Now func() time.Time
}

// Service reads feeds.
type Service struct {
	config Config
	newest *cache.Cache[runKey, *run]
	// followees has each reader's followees, by their numbers in authorIndex.
	followees   *cache.Cache[blog.Login, authorList]
	authorIndex atomic.Pointer[authorIndex]
	// querying bounds the pages that are waiting for the store.
	querying *gate.Gate
	// skipping bounds those that skip to a deep page, so that they leave room for first pages.
	skipping *gate.Gate
	watchers watchers
	// refreshing bounds the watches that are reading their subscriptions, since all must when anything may have changed.
	refreshing chan struct{}
}

// New returns a Service.
func New(config Config) *Service {
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Service{
		config:     config,
		refreshing: make(chan struct{}, 4),
		newest: cache.New(config.Caches, cache.Spec[runKey, *run]{
			Name: "posts", MaxBytes: config.CacheBytes * 5 / 8,
			BytesOf:       (*run).bytes,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged, blog.UserChanged}, KeysOf: runsOf,
		}),
		followees: cache.New(config.Caches, cache.Spec[blog.Login, authorList]{
			Name: "subscriptions", MaxBytes: config.CacheBytes * 2 / 8,
			BytesOf:       authorList.bytes,
			InvalidatedBy: []blog.ChangeKind{blog.SubscriptionsChanged, blog.RelationshipsChanged}, KeysOf: cache.ByLogin,
		}),
		querying: gate.New(gate.Config{
			Work:     "reading feeds",
			Capacity: int64(8 * runtime.GOMAXPROCS(0)),
			Queue:    1024,
			MaxWait:  4 * time.Second,
		}),
		skipping: gate.New(gate.Config{
			Work:     "skipping to deep pages, which before= reaches at once",
			Capacity: int64(max(1, runtime.GOMAXPROCS(0)/4)),
			Queue:    64,
			MaxWait:  20 * time.Second,
		}),
	}
	config.Notices.Listen(s.notice)
	return s
}

// indexSize is how many authors fit in the eighth of the cache that is left.
func (s *Service) indexSize() int { return int(s.config.CacheBytes / 8 / indexEntryBytes) }

func (s *Service) notice(change blog.Change) {
	switch change.Kind {
	case blog.PostAdded, blog.PostChanged, blog.UserChanged:
		s.authorIndex.Load().forget(change.Login)
	case blog.AnythingChanged:
		s.authorIndex.Store(nil)
		s.followees.Clear() // One may have been made from the old index meanwhile.
	default:
	}
	s.watchers.notice(change)
}
