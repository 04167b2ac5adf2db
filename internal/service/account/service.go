// Package account holds the rules for users: signing up and in, tokens,
// profiles, suspension and deletion.
package account

import (
	"context"
	"iter"
	"log/slog"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Store is the part of store.Store that accounts use.
type Store interface {
	CreateUser(ctx context.Context, user blog.User) (bool, error)
	ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error)
	User(ctx context.Context, login blog.Login) (blog.User, error)
	Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
	PurgeUser(ctx context.Context, login blog.Login) error
	AddToken(ctx context.Context, token blog.Token) error
	ExtendToken(ctx context.Context, token blog.Token) error
	Token(ctx context.Context, id blog.TokenID) (blog.Token, bool, error)
	DeleteToken(ctx context.Context, id blog.TokenID) error
}

// Notices carries changes to and from the caches of every instance.
type Notices interface {
	Publish(ctx context.Context, change blog.Change)
	Listen(listener func(blog.Change))
}

// Config is what a Service needs.
type Config struct {
	Store   Store
	Notices Notices
	// EraseMedia frees what a deleted user has outside the store.
	EraseMedia   func(ctx context.Context, login blog.Login) error
	SignupClosed bool
	// CacheBytes bounds the cached users and tokens; 0 caches nothing.
	CacheBytes int64
	Now        func() time.Time
	Log        *slog.Logger
}

// Service applies the rules.
type Service struct {
	config     Config
	hasher     *hasher
	users      *cache.Cache[blog.Login, blog.User]
	tokens     *cache.Cache[blog.TokenID, blog.Token]
	extensions singleflight.Group
}

// New returns a Service that listens to config.Notices.
func New(config Config) *Service {
	s := &Service{
		config: config,
		hasher: newHasher(),
		users: cache.New[blog.Login](config.CacheBytes*2/3, func(u blog.User) int {
			return 128 + len(u.Login) + len(u.DisplayName) + len(u.Bio) + len(u.PasswordHash)
		}),
		tokens: cache.New[blog.TokenID](config.CacheBytes/3, func(t blog.Token) int { return 128 + len(t.Login) }),
	}
	config.Notices.Listen(s.forget)
	return s
}

func (s *Service) forget(change blog.Change) {
	switch change.Kind {
	case blog.UserChanged:
		s.users.Invalidate(change.Login)
	case blog.TokenChanged:
		s.tokens.Invalidate(blog.TokenID{Login: change.Login, Hash: change.Token})
	case blog.AnythingChanged:
		s.users.Clear()
		s.tokens.Clear()
	default:
	}
}

// CacheUsage reports on each cache, by name.
func (s *Service) CacheUsage() map[string]cache.Usage {
	return map[string]cache.Usage{"users": s.users.Usage(), "tokens": s.tokens.Usage()}
}

// Find returns a user, who may not exist.
func (s *Service) Find(ctx context.Context, login blog.Login) (blog.User, error) {
	return s.users.View(ctx).Get(ctx, login, func(ctx context.Context) (blog.User, error) {
		return s.config.Store.User(ctx, login)
	})
}

// Get returns a user who exists, and otherwise an error with the given code.
func (s *Service) Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error) {
	user, err := s.Find(ctx, login)
	if err == nil && !user.Exists() {
		return blog.User{}, blog.NoSuchUser(ifMissing, string(login))
	}
	return user, err
}

const lookupParallelism = 16

// FindAll is Find for many, in the same order.
func (s *Service) FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error) {
	users, cached := make([]blog.User, len(logins)), s.users.View(ctx)
	var lookups errgroup.Group
	lookups.SetLimit(lookupParallelism)
	for i, login := range logins {
		var found bool
		if users[i], found = cached.Peek(login); !found {
			lookups.Go(func() (err error) {
				users[i], err = s.Find(ctx, login)
				return err
			})
		}
	}
	return users, lookups.Wait()
}

// All yields the users who exist, from the one after a login, in no stated order.
func (s *Service) All(ctx context.Context, after blog.Login) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		for user, err := range blog.WalkUsers(ctx, after, s.config.Store.Users) {
			if (err != nil || user.Exists()) && !yield(user, err) {
				return
			}
		}
	}
}

const updateAttempts = 10

// update applies change to the stored user, again if another write came between.
func (s *Service) update(ctx context.Context, login blog.Login, change func(*blog.User) error) (blog.User, error) {
	// The notice must follow the write, so a caller's leaving does not cut it short.
	ctx = context.WithoutCancel(ctx)
	for range updateAttempts {
		user, err := s.config.Store.User(ctx, login)
		if err != nil {
			return blog.User{}, err
		}
		oldRevision := user.Revision
		if err := change(&user); err != nil {
			return blog.User{}, err
		}
		user.Revision = newRevision()
		replaced, err := s.config.Store.ReplaceUser(ctx, user, oldRevision)
		if replaced || err != nil {
			s.config.Notices.Publish(ctx, blog.Change{Kind: blog.UserChanged, Login: login})
			return user, err
		}
	}
	return blog.User{}, blog.Errorf(blog.Unavailable, "the account is being changed by many requests at once; try again shortly")
}

// updateExisting is update for a user who must exist.
func (s *Service) updateExisting(ctx context.Context, login blog.Login, change func(*blog.User)) (blog.User, error) {
	return s.update(ctx, login, func(user *blog.User) error {
		if !user.Exists() {
			return blog.NoSuchUser(blog.NotFound, string(login))
		}
		change(user)
		return nil
	})
}

func newRevision() int64 { return rand.Int64() } //nolint:gosec // It must differ, but is no secret.
