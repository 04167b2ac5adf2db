package app

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// erase runs the services' erasers for a deleted account. The store's own come last.
func (s *Site) erase(ctx context.Context, login blog.Login) error {
	for _, erase := range []func(context.Context, blog.Login) error{
		s.Posts.EraseMedia,
		s.purge,
	} {
		if err := erase(ctx, login); err != nil {
			return err
		}
	}
	return nil
}

// Repair fills in and mends all that is derived from other data. It can run at any time.
func (s *Site) Repair(ctx context.Context) error {
	for _, repair := range []func(context.Context) error{
		s.Accounts.ReserveShapes,
		s.Accounts.ForgetExpiredInvites,
		s.repairSuspensions,
		s.repairSocial,
		s.Numbering.PublishAll,
		s.Uploads.Expire,
	} {
		if err := repair(ctx); err != nil {
			return err
		}
	}
	return nil
}

// FinishUpgrade derives what a newly migrated schema has room for, unless that
// has been done. If it is interrupted, the next call starts it again.
func (s *Site) FinishUpgrade(ctx context.Context) error {
	site, err := s.Store.Site(ctx)
	if err != nil || site.Derived >= store.Version {
		return err
	}
	const firstWithActivity = 2
	if site.Derived < firstWithActivity {
		if err := s.Stats.CountEarlier(ctx, s.allPosts(ctx)); err != nil {
			return err
		}
	}
	if err := s.Repair(ctx); err != nil {
		return err
	}
	return s.Store.SetDerived(ctx, store.Version)
}

// allPosts yields every post of the site that is not deleted.
func (s *Site) allPosts(ctx context.Context) iter.Seq2[blog.Post, error] {
	return func(yield func(blog.Post, error) bool) {
		for user, err := range s.Accounts.All(ctx, blog.Operator, "") {
			if err != nil {
				yield(blog.Post{}, err)
				return
			}
			for post, err := range blog.WalkPosts(ctx, user.Login, s.Store.Posts) {
				if !post.Deleted && !yield(post, err) {
					return
				}
			}
		}
	}
}
