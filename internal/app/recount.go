package app

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// reactedTo returns the numbers of likes and comments that a user is in.
func (s *Site) reactedTo(ctx context.Context, login blog.Login) (counts []blog.CountKey, _ error) {
	for reaction, err := range s.Store.ReactionsBy(ctx, login) {
		if err != nil {
			return nil, err
		}
		key := blog.CountKey{Subject: reaction.Post, Of: blog.Comments}
		if reaction.Comment.IsZero() {
			key.Of = blog.Likes
		}
		if len(counts) == 0 || counts[len(counts)-1] != key {
			counts = append(counts, key)
		}
	}
	return counts, nil
}

// countedIn returns all the stored numbers that a user is in.
func (s *Site) countedIn(ctx context.Context, login blog.Login) ([]blog.CountKey, error) {
	counts, err := s.reactedTo(ctx, login)
	if err != nil {
		return nil, err
	}
	for author, err := range blog.WalkList(ctx, blog.Subscription.From(login), s.Store.Logins) {
		if err != nil {
			return nil, err
		}
		counts = append(counts, blog.FollowersOf(author))
	}
	return counts, nil
}

// recountReactions recounts those of an author's posts that a user has liked or commented on.
func (s *Site) recountReactions(ctx context.Context, login, author blog.Login) error {
	counts, err := s.reactedTo(ctx, login)
	if err != nil {
		return err
	}
	return s.Tallies.Recount(ctx, slices.DeleteFunc(counts, func(key blog.CountKey) bool { return key.Subject.Author != author })...)
}

// standingChanged takes a user out of the numbers, or puts them back.
func (s *Site) standingChanged(ctx context.Context, login blog.Login) error {
	if err := s.listSuspension(ctx, login); err != nil {
		return err
	}
	counts, err := s.countedIn(ctx, login)
	if err != nil {
		return err
	}
	return s.Tallies.Recount(ctx, counts...)
}

// listSuspension makes the list of suspensions agree with a user as they are now.
func (s *Site) listSuspension(ctx context.Context, login blog.Login) error {
	user, err := s.Store.User(ctx, login)
	if err != nil {
		return err
	}
	set := func(ctx context.Context) error {
		return s.Store.SetSuspension(ctx, login, user.Standing == blog.OnSuspension)
	}
	return changes.Write(ctx, s.Notices, set, blog.Change{Kind: blog.SuspensionsChanged})
}

// purge runs the store's erasers for a deleted account, and then recounts what it was counted in.
func (s *Site) purge(ctx context.Context, login blog.Login) error {
	counts, err := s.countedIn(ctx, login)
	if err != nil {
		return err
	}
	followers, err := s.Store.Logins(ctx, blog.Subscription.To(login), "", maxInvalidations+1)
	if err != nil {
		return err
	}
	purge := func(ctx context.Context) error { return s.Store.PurgeUser(ctx, login) }
	if err := changes.Write(ctx, s.Notices, purge, lostSubscriptions(followers)...); err != nil {
		return err
	}
	return s.Tallies.Recount(ctx, counts...)
}

// maxInvalidations is the most followers of a deleted account whose cached subscriptions are dropped one by one.
const maxInvalidations = 200

func lostSubscriptions(followers []blog.Login) (changed []blog.Change) {
	if len(followers) > maxInvalidations {
		return []blog.Change{{Kind: blog.AnythingChanged}}
	}
	for _, follower := range followers {
		changed = append(changed, blog.Change{Kind: blog.SubscriptionsChanged, Login: follower})
	}
	return changed
}
