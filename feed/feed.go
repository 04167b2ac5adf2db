// Package feed builds feeds by pulling: it queries each followee's newest posts
// in parallel and merges them by time. No timeline is stored. What makes that
// fast is a cache of each author's newest posts, which all their readers share.
package feed

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	// Users tells whose posts are hidden.
	Accounts interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
		FindEach(ctx context.Context, logins []blog.Login, found func(i int, user blog.User)) error
	}
	// Visibility says what a reader may see.
	Visibility *visibility.Rule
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
	newest *cache.Cache[blog.Login, *run]
	// followees has each reader's followees, by their numbers in authorIndex.
	followees   *cache.Cache[blog.Login, authorList]
	authorIndex atomic.Pointer[authorIndex]
	// querying bounds the pages that are waiting for the store.
	querying *gate.Gate
	// skipping bounds those that skip to a deep page, so that they leave room for first pages.
	skipping *gate.Gate
	watchers watchers
}

// New returns a Service.
func New(config Config) *Service {
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Service{
		config: config,
		newest: cache.New(config.Caches, cache.Spec[blog.Login, *run]{
			Name: "posts", MaxBytes: config.CacheBytes * 5 / 8,
			BytesOf:       (*run).bytes,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged, blog.UserChanged}, KeysOf: cache.ByLogin,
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
	config.Caches.Notices.Listen(s.notice)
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

// Home returns a page of the posts of everyone whom reader subscribes to and hears.
// If one of them cannot be read it fails: a page never has a silent hole.
func (s *Service) Home(ctx context.Context, reader blog.Login, query blog.PageQuery) (blog.Page, error) {
	authors, err := s.followeesOf(ctx, reader)
	if err != nil {
		return blog.Page{}, err
	}
	page, err := s.pageOf(ctx, authors, query, blog.User.IsActive)
	return reserved(ctx, page, err)
}

// ByFor returns a page of one author's posts, as viewer sees them.
func (s *Service) ByFor(ctx context.Context, viewer blog.User, author blog.Login, query blog.PageQuery) (blog.Page, error) {
	users, err := s.config.Accounts.FindAll(ctx, []blog.Login{author})
	if err != nil {
		return blog.Page{}, err
	}
	sight := s.config.Visibility.Sight(ctx, viewer)
	if visible, err := sight.SeesPosts(users[0]); err != nil || !visible {
		return blog.Page{}, cmp.Or(err, sight.CheckLists(users[0]))
	}
	page, err := s.page(ctx, []blog.Login{author}, query, blog.User.Exists)
	return reserved(ctx, page, err)
}

// followeesOf returns those whose posts belong in reader's feed.
// Blocks and mutes are applied as the list is cached, so that they cost a page nothing.
func (s *Service) followeesOf(ctx context.Context, reader blog.Login) (authorList, error) {
	return s.authorListOf(ctx, reader, func(ctx context.Context) (authors blog.Logins, _ error) {
		ctx = cache.Bypass(ctx)
		followees, err := s.config.Visibility.Subscriptions(ctx, reader)
		if err != nil {
			return nil, err
		}
		sight := s.config.Visibility.Sight(ctx, blog.User{Login: reader})
		for _, author := range followees {
			heard, err := sight.Hears(author)
			if err != nil {
				return nil, err
			}
			if heard {
				authors = append(authors, author)
			}
		}
		return authors, nil
	})
}
