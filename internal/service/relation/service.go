// Package relation holds the rules for who reads whom.
package relation

import (
	"context"
	"iter"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Limit is how many subscriptions one user may have. Concurrent requests can
// each take the last place, which spares every subscription a transaction.
const Limit = 10_000

// Store is the part of store.Store that subscriptions use.
type Store interface {
	Subscribe(ctx context.Context, reader, author blog.Login) error
	Unsubscribe(ctx context.Context, reader, author blog.Login) error
	IsSubscribed(ctx context.Context, reader, author blog.Login) (bool, error)
	CountSubscriptions(ctx context.Context, reader blog.Login) (int, error)
	Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error)
	Followers(ctx context.Context, author, after blog.Login, limit int) ([]blog.Login, error)
}

// Users finds accounts.
type Users interface {
	Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
}

// Notices carries changes to every instance.
type Notices interface {
	Publish(ctx context.Context, change blog.Change)
}

// Service applies the rules.
type Service struct {
	store   Store
	users   Users
	notices Notices
}

// New returns a Service.
func New(store Store, users Users, notices Notices) *Service {
	return &Service{store: store, users: users, notices: notices}
}

// Add subscribes reader to author. Repeating it is harmless.
func (s *Service) Add(ctx context.Context, reader, author blog.Login) error {
	if _, err := s.users.Get(ctx, author, blog.UnknownLogin); err != nil {
		return err
	}
	if err := s.checkRoom(ctx, reader, author); err != nil {
		return err
	}
	// The notice must follow the write, so a caller's leaving does not cut it short.
	ctx = context.WithoutCancel(ctx)
	defer s.notices.Publish(ctx, blog.Change{Kind: blog.SubscriptionsChanged, Login: reader})
	if err := s.store.Subscribe(ctx, reader, author); err != nil {
		return err
	}
	return s.undoIfDeleted(ctx, reader, author)
}

func (s *Service) checkRoom(ctx context.Context, reader, author blog.Login) error {
	count, err := s.store.CountSubscriptions(ctx, reader)
	if err != nil || count < Limit {
		return err
	}
	if repeat, err := s.store.IsSubscribed(ctx, reader, author); err != nil || repeat {
		return err
	}
	return blog.Errorf(blog.SubscriptionLimit, "%q has %d subscriptions, which is the limit; unsubscribe from someone first", reader, Limit)
}

// undoIfDeleted closes the race with a deletion, which marks the account and
// then removes its subscriptions: either that sees this write, or this sees the mark.
func (s *Service) undoIfDeleted(ctx context.Context, reader, author blog.Login) error {
	both := []blog.Login{reader, author}
	users, err := s.users.FindAll(cache.Bypass(ctx), both)
	gone := slices.IndexFunc(users, func(user blog.User) bool { return !user.Exists() })
	if err != nil || gone < 0 {
		return err
	}
	if err := s.store.Unsubscribe(ctx, reader, author); err != nil {
		return err
	}
	return blog.NoSuchUser(blog.UnknownLogin, string(both[gone]))
}

// Remove is the reverse of Add.
func (s *Service) Remove(ctx context.Context, reader, author blog.Login) error {
	if _, err := s.users.Get(ctx, author, blog.UnknownLogin); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	defer s.notices.Publish(ctx, blog.Change{Kind: blog.SubscriptionsChanged, Login: reader})
	return s.store.Unsubscribe(ctx, reader, author)
}

// Has reports whether reader subscribes to author.
func (s *Service) Has(ctx context.Context, reader, author blog.Login) (bool, error) {
	return s.store.IsSubscribed(ctx, reader, author)
}

// Of yields the users whom reader subscribes to, sorted, from the one after a login.
func (s *Service) Of(ctx context.Context, reader, after blog.Login) iter.Seq2[blog.User, error] {
	return s.existing(ctx, s.store.Subscriptions, reader, after)
}

// Followers yields the users who subscribe to author, as Of does.
func (s *Service) Followers(ctx context.Context, author, after blog.Login) iter.Seq2[blog.User, error] {
	return s.existing(ctx, s.store.Followers, author, after)
}

// listBatch is small because each login costs a lookup, and a page may want only a few.
const listBatch = 64

func (s *Service) existing(ctx context.Context, list blog.LoginList, owner, after blog.Login) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		for cursor := after; ; {
			logins, err := list(ctx, owner, cursor, listBatch)
			var users []blog.User
			if err == nil {
				users, err = s.users.FindAll(ctx, logins)
			}
			if err != nil {
				yield(blog.User{}, err)
				return
			}
			for _, user := range users {
				if user.Exists() && !yield(user, nil) {
					return
				}
			}
			if len(logins) < listBatch {
				return
			}
			cursor = logins[len(logins)-1]
		}
	}
}
