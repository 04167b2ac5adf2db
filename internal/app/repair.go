package app

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// repairSuspensions makes their list agree with the users. It comes before the numbers are counted.
func (s *Site) repairSuspensions(ctx context.Context) error {
	listed, err := s.Visibility.Suspended(ctx)
	if err != nil {
		return err
	}
	for user, err := range blog.WalkUsers(ctx, "", s.Store.Users) {
		if err != nil {
			return err
		}
		if listed.Has(user.Login) == (user.Standing == blog.OnSuspension) {
			continue
		}
		if err := s.listSuspension(ctx, user.Login); err != nil {
			return err
		}
	}
	return nil
}

const repairParallelism = 8

// repairSocial makes tags, numbers and notifications agree with the posts, reactions and subscriptions.
func (s *Site) repairSocial(ctx context.Context) error {
	if err := s.Store.RepairReactions(ctx); err != nil {
		return err
	}
	repairs, running := errgroup.WithContext(ctx)
	repairs.SetLimit(repairParallelism + 1)
	repairs.Go(func() error {
		for user, err := range s.Accounts.All(running, blog.Operator, "") {
			if err != nil {
				return err
			}
			repairs.Go(func() error {
				return errors.Join(
					s.Accounts.RepairAvatar(running, user),
					s.Tallies.Recount(running, blog.FollowersOf(user.Login)),
					s.Notifications.Tidy(running, user.Login),
				)
			})
			for post, err := range blog.WalkPosts(running, user.Login, s.Store.Posts) {
				if err = errors.Join(err, running.Err()); err != nil {
					return err
				}
				repairs.Go(func() error { return s.repairPost(running, &post) })
			}
		}
		return nil
	})
	if err := repairs.Wait(); err != nil {
		return err
	}
	return s.Discovery.DropStaleTags(ctx)
}

func (s *Site) repairPost(ctx context.Context, post *blog.Post) error {
	if post.Deleted {
		return s.Store.PurgePost(ctx, post.Ref())
	}
	return errors.Join(s.Discovery.Retag(ctx, post.Ref(), "", post.Caption), s.Notifications.RepairCaption(ctx, post), s.Reactions.Repair(ctx, post.Ref()))
}
