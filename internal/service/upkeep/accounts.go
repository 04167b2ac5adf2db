package upkeep

import (
	"context"
	"errors"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

func (s *Service) wentPublic(ctx context.Context, login blog.Login) error {
	return errors.Join(blog.IgnoreNotFound(s.config.Relations.ApproveAll(ctx, login)), s.config.Discovery.Relist(ctx, login))
}

func (s *Service) blockChanged(ctx context.Context, block blog.Edge) error {
	if err := s.config.Relations.FinishBlock(ctx, block); err != nil {
		return err
	}
	for _, edge := range []blog.Edge{block, block.Reversed()} {
		counts, err := s.reactedTo(ctx, edge.From)
		if err != nil {
			return err
		}
		counts = slices.DeleteFunc(counts, func(key blog.CountKey) bool { return key.Subject.Author != edge.To })
		if err := s.config.Tallies.Recount(ctx, counts...); err != nil {
			return err
		}
	}
	return nil
}

// suspensionChanged takes a user out of the numbers and the whole site's lists, or puts them back.
func (s *Service) suspensionChanged(ctx context.Context, login blog.Login) error {
	user, err := s.config.Store.User(ctx, login)
	if err != nil {
		return err
	}
	list := func(ctx context.Context) error {
		return s.config.Store.SetSuspension(ctx, login, user.Standing == blog.OnSuspension)
	}
	if err := changes.Write(ctx, s.config.Notices, list, blog.Change{Kind: blog.SuspensionsChanged}); err != nil {
		return err
	}
	counts, err := s.countedIn(ctx, login)
	if err != nil {
		return err
	}
	return errors.Join(s.config.Tallies.Recount(ctx, counts...), s.config.Discovery.Relist(ctx, login), s.config.Posts.Each(ctx, login, s.pointIfHeld))
}

func (s *Service) eraseAccount(ctx context.Context, login blog.Login) error {
	return s.config.Accounts.Erase(ctx, login, s.eraseData)
}

// eraseData recounts before it purges, since a retry could not tell afterwards which
// numbers the user was in. It does so again for a count that was made in between.
func (s *Service) eraseData(ctx context.Context, login blog.Login) error {
	counts, err := s.countedIn(ctx, login)
	if err != nil {
		return err
	}
	if err := s.config.Tallies.RecountWithout(ctx, login, counts...); err != nil {
		return err
	}
	if err := s.config.Posts.EraseFiles(ctx, login); err != nil {
		return err
	}
	if err := s.config.Uploads.EraseFiles(ctx, login); err != nil {
		return err
	}
	// It heeds ctx, since it may take minutes and must not hold up a server that is stopping. Followers' cached
	// subscriptions may go on naming the user, since a feed drops the authors who do not exist.
	purge := func(context.Context) error { return s.config.Store.PurgeUser(ctx, login) }
	if err := changes.Write(ctx, s.config.Notices, purge, blog.Change{Kind: blog.UserErased, Login: login}); err != nil {
		return err
	}
	return s.config.Tallies.Recount(ctx, counts...)
}

// reactedTo returns the numbers of reactions that a user is in.
func (s *Service) reactedTo(ctx context.Context, login blog.Login) (counts []blog.CountKey, _ error) {
	for reaction, err := range s.config.Store.ReactionsBy(ctx, login) {
		if err != nil {
			return nil, err
		}
		if key := reaction.Count(); len(counts) == 0 || counts[len(counts)-1] != key {
			counts = append(counts, key)
		}
	}
	return counts, nil
}

// countedIn returns all the stored numbers that a user is in.
func (s *Service) countedIn(ctx context.Context, login blog.Login) ([]blog.CountKey, error) {
	counts, err := s.reactedTo(ctx, login)
	if err != nil {
		return nil, err
	}
	for author, err := range blog.WalkList(ctx, blog.Subscription.From(login), s.config.Store.Logins) {
		if err != nil {
			return nil, err
		}
		counts = append(counts, blog.FollowersOf(author))
	}
	return counts, nil
}
