// Package feed builds feeds by pulling: it queries each followee's newest posts
// in parallel and merges them by time. No timeline is stored. What makes that
// fast is a cache of each author's newest posts, which all their readers share.
package feed

import (
	"context"
	"runtime"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/gate"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error)
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	// Users tells whose posts are hidden.
	Users interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Notices interface {
		Listen(listener func(blog.Change))
	}
	// CacheBytes bounds the cached posts and subscription lists; 0 caches nothing.
	CacheBytes int64
	// OnPage, if set, is told how many post queries each page needed.
	OnPage func(queries int)
}

// Service reads feeds.
type Service struct {
	config    Config
	newest    *cache.Cache[blog.Login, *run]
	followees *cache.Cache[blog.Login, []blog.Login]
	// querying bounds the pages that are waiting for the store.
	querying *gate.Gate
	watchers watchers
}

// New returns a Service that listens to config.Notices.
func New(config Config) *Service {
	s := &Service{
		config:    config,
		newest:    cache.New[blog.Login](config.CacheBytes*2/3, (*run).bytes),
		followees: cache.New[blog.Login](config.CacheBytes/3, bytesOfLogins),
		querying: gate.New(gate.Config{
			Work:     "reading feeds",
			Capacity: int64(8 * runtime.GOMAXPROCS(0)),
			Queue:    1024,
			MaxWait:  4 * time.Second,
		}),
	}
	config.Notices.Listen(s.notice)
	return s
}

func (s *Service) notice(change blog.Change) {
	switch change.Kind {
	case blog.PostAdded, blog.PostChanged, blog.UserChanged:
		s.newest.Invalidate(change.Login)
	case blog.SubscriptionsChanged:
		s.followees.Invalidate(change.Login)
	case blog.AnythingChanged:
		s.newest.Clear()
		s.followees.Clear()
	default:
	}
	s.watchers.notice(change)
}

// CacheUsage reports on each cache, by name.
func (s *Service) CacheUsage() map[string]cache.Usage {
	return map[string]cache.Usage{"posts": s.newest.Usage(), "subscriptions": s.followees.Usage()}
}

// Home returns a page of the posts of everyone whom reader subscribes to.
// If one of them cannot be read it fails: a page never has a silent hole.
func (s *Service) Home(ctx context.Context, reader blog.Login, query blog.PageQuery) (blog.Page, error) {
	authors, err := s.followeesOf(ctx, reader)
	if err != nil {
		return blog.Page{}, err
	}
	return s.page(ctx, authors, query)
}

// By returns a page of one author's posts.
func (s *Service) By(ctx context.Context, author blog.Login, query blog.PageQuery) (blog.Page, error) {
	return s.page(ctx, []blog.Login{author}, query)
}

// followeesOf returns a sorted list, which must not be changed.
func (s *Service) followeesOf(ctx context.Context, reader blog.Login) ([]blog.Login, error) {
	return s.followees.View(ctx).Get(ctx, reader, func(ctx context.Context) (authors []blog.Login, err error) {
		for author, err := range blog.WalkLogins(ctx, reader, s.config.Store.Subscriptions) {
			if err != nil {
				return nil, err
			}
			authors = append(authors, author)
		}
		return authors, nil
	})
}

func bytesOfLogins(logins []blog.Login) int {
	total := 16 * cap(logins)
	for _, login := range logins {
		total += len(login) + 8
	}
	return total
}
