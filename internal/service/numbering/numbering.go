// Package numbering finds the account that a number stands for. A login gives its number by a
// hash. The way back is stored when a number is first shown, so signing up and posting gain no write.
package numbering

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Store is the part of store.Store that numbering uses.
type Store interface {
	AddAccountNumber(ctx context.Context, login blog.Login) error
	NumberedLogin(ctx context.Context, number int64) (blog.Login, error)
}

const (
	// cacheBytes has room for some 9,000 logins.
	cacheBytes  = 2 << 20
	parallelism = 16
)

// Service applies the rules.
type Service struct {
	store Store
	// stored has logins whose numbers the store is known to have. A number never changes its login, so this needs no notices.
	stored cache.View[blog.Login, struct{}]
}

// New returns a Service.
func New(store Store, caches cache.Registry) *Service {
	return &Service{store: store, stored: cache.NewImmutable[blog.Login](caches, "account numbers", cacheBytes, func(struct{}) int { return 0 })}
}

// Login returns the login that has a number. Its account may have been deleted.
func (s *Service) Login(ctx context.Context, number int64) (blog.Login, error) {
	login, err := s.store.NumberedLogin(ctx, number)
	if err != nil {
		return login, err
	}
	if login == "" {
		return login, blog.Errorf(blog.NotFound, "there is no such account; it may have been deleted")
	}
	return login, nil
}

// Publish makes sure that Login will find these users. Call it before their numbers are shown.
func (s *Service) Publish(ctx context.Context, logins []blog.Login) error {
	var writes errgroup.Group
	writes.SetLimit(parallelism)
	for _, login := range logins {
		if _, known := s.stored.Peek(login); !known {
			writes.Go(func() error {
				_, err := s.stored.Get(ctx, login, func(ctx context.Context) (struct{}, error) { return struct{}{}, s.add(ctx, login) })
				return err
			})
		}
	}
	return writes.Wait()
}

func (s *Service) add(ctx context.Context, login blog.Login) error {
	holder, err := s.store.NumberedLogin(ctx, login.Number())
	if err != nil {
		return err
	}
	if holder == "" {
		return s.store.AddAccountNumber(ctx, login)
	}
	return nil
}
