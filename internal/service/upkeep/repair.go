package upkeep

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// usersAtOnce are repaired together.
	usersAtOnce = 8
	// After fullSpeedFor, a server rests as long as it works.
	fullSpeedFor = time.Minute
)

// Repair fills in and puts right all that is derived from other data, and finishes deletions. It can run at any time.
func (s *Service) Repair(ctx context.Context) error {
	var firstFailure error
	var once sync.Once
	err := s.repair(ctx, "", func(blog.Login) {}, func(_ blog.Login, failure error) error {
		once.Do(func() { firstFailure = failure })
		return nil
	})
	if err := errors.Join(firstFailure, err); err != nil {
		return err
	}
	return s.finishUpgrade(ctx)
}

// repairGently is Repair as a job. A user whose repair fails gets a task, so that the job need not walk the site again for them.
func (s *Service) repairGently(ctx context.Context, cursor string, reached func(string)) error {
	began, resumed := time.Now(), time.Now()
	rest := func(login blog.Login) {
		reached(string(login))
		if time.Since(began) > fullSpeedFor {
			select {
			case <-time.After(time.Since(resumed)):
			case <-ctx.Done():
			}
		}
		resumed = time.Now()
	}
	retry := func(login blog.Login, failure error) error {
		return s.config.Work.Retry(ctx, blog.Event{Kind: blog.RepairFailed, Login: login}, failure)
	}
	if err := s.repair(ctx, blog.Login(cursor), rest, retry); err != nil {
		return err
	}
	return s.finishUpgrade(ctx)
}

// repair goes on from the user after a login. It passes each user's failure to onFailure, and stops only if that fails too.
func (s *Service) repair(ctx context.Context, after blog.Login, reached func(blog.Login), onFailure func(blog.Login, error) error) error {
	for {
		users, err := blog.Everybody(s.config.Store)(ctx, after, usersAtOnce)
		if err != nil {
			return err
		}
		if len(users) == 0 {
			return errors.Join(s.config.Discovery.DropStaleTags(ctx), s.config.Accounts.ForgetExpiredInvites(ctx), s.config.Uploads.Expire(ctx))
		}
		var repairs errgroup.Group
		for _, user := range users {
			repairs.Go(func() error {
				failure := s.repairUser(ctx, user)
				if failure == nil || ctx.Err() != nil {
					return ctx.Err()
				}
				return onFailure(user.Login, failure)
			})
		}
		if err := repairs.Wait(); err != nil {
			return err
		}
		after = users[len(users)-1].Login
		reached(after)
	}
}

func (s *Service) repairLogin(ctx context.Context, login blog.Login) error {
	user, err := s.config.Store.User(ctx, login)
	if err != nil {
		return err
	}
	return s.repairUser(ctx, user)
}

func (s *Service) repairUser(ctx context.Context, user blog.User) error {
	if user.Standing == blog.Reserved {
		return nil
	}
	if _, err := s.config.Accounts.ReserveShape(ctx, user.Login); err != nil {
		return err
	}
	if user.Standing == blog.Deleting {
		return s.eraseAccount(ctx, user.Login)
	}
	if !user.Exists() {
		return nil
	}
	for _, repair := range []func(context.Context, blog.User) error{
		s.repairDiscovery, s.config.Accounts.RepairAvatar, s.repairSuspension, s.repairEdges, s.repairReactionsBy, s.repairPosts,
	} {
		if err := repair(ctx, user); err != nil {
			return err
		}
	}
	// Apps may hold account numbers from before a restore.
	return errors.Join(s.config.Notifications.Tidy(ctx, user.Login), s.config.Numbering.Publish(ctx, []blog.Login{user.Login}))
}

// repairDiscovery only adds pointers. Removing those that are not there would leave tombstones.
func (s *Service) repairDiscovery(ctx context.Context, user blog.User) error {
	if err := s.config.Discovery.Index(ctx, user.Login); err != nil {
		return err
	}
	if !visibility.IsListed(user) {
		return nil
	}
	return s.config.Discovery.Relist(ctx, user.Login)
}

func (s *Service) repairSuspension(ctx context.Context, user blog.User) error {
	listed, err := s.config.Visibility.Suspended(ctx)
	if err != nil {
		return err
	}
	if listed.Has(user.Login) == (user.Standing == blog.OnSuspension) {
		return nil
	}
	return s.suspensionChanged(ctx, user.Login)
}

func (s *Service) repairEdges(ctx context.Context, user blog.User) error {
	blocks, err := s.config.Relations.Repair(ctx, user)
	if err != nil {
		return blog.IgnoreNotFound(err)
	}
	for _, block := range blocks {
		if err := s.blockChanged(ctx, block); err != nil {
			return err
		}
	}
	return s.config.Tallies.Recount(ctx, blog.FollowersOf(user.Login))
}

func (s *Service) repairReactionsBy(ctx context.Context, user blog.User) error {
	posts, err := s.config.Store.RepairReactionsBy(ctx, user.Login)
	if err != nil {
		return err
	}
	for _, post := range posts {
		if err := s.config.Reactions.Repair(ctx, post); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) repairPosts(ctx context.Context, author blog.User) error {
	return s.config.Posts.Each(ctx, author.Login, s.repairPost)
}

func (s *Service) repairPost(ctx context.Context, post *blog.Post) error {
	if post.Deleted {
		return s.config.Store.PurgePost(ctx, post.Ref())
	}
	if post.RepostOf != nil {
		return s.config.Tallies.Recount(ctx, blog.CountKey{Subject: *post.RepostOf, Of: blog.Reposts})
	}
	if post.InTrash() {
		return errors.Join(s.config.Reactions.Repair(ctx, post.Ref()), s.config.Posts.EraseIfExpired(ctx, post))
	}
	return errors.Join(
		s.pointIfHeld(ctx, post),
		s.config.Notifications.RepairCaption(ctx, post),
		s.config.Reactions.Repair(ctx, post.Ref()),
	)
}

// finishUpgrade notes that all is derived that the schema has room for.
func (s *Service) finishUpgrade(ctx context.Context) error {
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return err
	}
	if site.Derived >= s.config.Version {
		return nil
	}
	const firstWithActivity = 2
	if site.Derived < firstWithActivity {
		if err := s.config.Stats.CountEarlier(ctx, s.earlierPosts(ctx)); err != nil {
			return err
		}
	}
	return s.config.Store.SetDerived(ctx, s.config.Version)
}

// earlierPosts yields the site's posts but for those made since this process started, which are counted already.
func (s *Service) earlierPosts(ctx context.Context) iter.Seq2[blog.Post, error] {
	return func(yield func(blog.Post, error) bool) {
		for user, err := range s.config.Accounts.All(ctx, blog.Operator, "") {
			if err != nil {
				yield(blog.Post{}, err)
				return
			}
			for post, err := range blog.WalkPosts(ctx, user.Login, s.config.Store.Posts) {
				at := post.ID.Time()
				isNew := at.After(s.started) && at.Before(time.Now())
				if !post.Deleted && !isNew && !yield(post, err) {
					return
				}
			}
		}
	}
}
