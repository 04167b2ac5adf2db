package app

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/directory"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/view"
)

// Social are the services by which people answer and find one another.
type Social struct {
	Mentions      *mention.Service
	Tallies       *tally.Service
	Notifications *notification.Service
	Reactions     *reaction.Service
	Everyone      *feed.Everyone
	Discovery     *discovery.Service
	Views         *view.Service
}

// connectSocial comes after the services of accounts, posts, relations and feeds.
func (s *Site) connectSocial(cacheBytes int64) {
	options, eighth := s.Options, cacheBytes/8
	people := directory.New(directory.Config{Store: s.Store, Users: s.Accounts, Notices: s.Notices, CacheBytes: 3 * eighth})
	s.Everyone = feed.NewEveryone(s.Feed, people.Listed, eighth)
	s.Discovery = discovery.New(discovery.Config{
		Store: s.Store, Users: s.Accounts, Directory: people, Posts: s.Posts, Visibility: s.Visibility, Now: options.Now,
	})
	s.Mentions = mention.New(s.Accounts, options.PublicURL)
	s.Tallies = tally.New(tally.Config{Store: s.Store, Notices: s.Notices, CacheBytes: 2 * eighth, Log: options.Log})
	s.Notifications = notification.New(notification.Config{
		Store: s.Store, Users: s.Accounts, Posts: s.Posts, Mentions: s.Mentions, Visibility: s.Visibility, Notices: s.Notices, Now: options.Now,
	})
	s.Reactions = reaction.New(reaction.Config{
		Store:         s.Store,
		Users:         s.Accounts,
		Posts:         s.Posts,
		Tallies:       s.Tallies,
		Notifications: s.Notifications,
		Visibility:    s.Visibility,
		Notices:       s.Notices,
		Keys:          s.Keys,
		CacheBytes:    3 * eighth / 2,
		Now:           options.Now,
		Log:           options.Log,
	})
	s.Views = view.New(view.Config{
		Accounts: s.Accounts, Posts: s.Posts, Relations: s.Subscriptions, Reactions: s.Reactions, Tallies: s.Tallies, Visibility: s.Visibility,
		Notices: s.Notices, CacheBytes: eighth / 2,
	})
	options.Metrics.WatchCaches(s.Tallies.CacheUsage)
}

// dependents keeps tags, numbers and notifications in step with posts and subscriptions.
type dependents struct{ site *Site }

func (d dependents) Posted(ctx context.Context, post *blog.Post) {
	d.warn(ctx, d.site.derive(ctx, post))
}

func (d dependents) Edited(ctx context.Context, post *blog.Post, oldCaption string) {
	d.warn(ctx, errors.Join(d.site.Discovery.Retag(ctx, post.Ref(), oldCaption, post.Caption), d.site.Notifications.Captioned(ctx, post)))
}

func (d dependents) Deleted(ctx context.Context, post *blog.Post) {
	d.warn(ctx, errors.Join(d.site.Discovery.Retag(ctx, post.Ref(), post.Caption, ""), d.site.Store.PurgePost(ctx, post.Ref())))
}

func (d dependents) Subscribed(ctx context.Context, edge blog.Edge) {
	if err := d.site.Notifications.Subscribed(ctx, edge); err != nil {
		d.site.Options.Log.WarnContext(ctx, "a notification of a subscription is lost", "error", err)
	}
}

func (d dependents) FollowersChanged(ctx context.Context, login blog.Login) {
	d.site.Tallies.Changed(ctx, blog.FollowersOf(login))
}

func (d dependents) warn(ctx context.Context, err error) {
	if err != nil {
		d.site.Options.Log.WarnContext(ctx, "a post's tags, mentions or likes are left for img2web sweep", "error", err)
	}
}

// derive writes a post's tags and mentions. A post from long ago, as most imported ones are, notifies nobody.
func (s *Site) derive(ctx context.Context, post *blog.Post) error {
	err := s.Discovery.Retag(ctx, post.Ref(), "", post.Caption)
	if s.Notifications.IsNews(post.ID.Time()) {
		err = errors.Join(err, s.Notifications.Captioned(ctx, post))
	}
	return err
}

// purge runs the store's erasers for a deleted account, and then recounts what it was counted in.
func (s *Site) purge(ctx context.Context, login blog.Login) error {
	var counts []blog.CountKey
	for reaction, err := range s.Store.ReactionsBy(ctx, login) {
		if err != nil {
			return err
		}
		key := blog.CountKey{Subject: reaction.Post, Of: blog.Comments}
		if reaction.Comment.IsZero() {
			key.Of = blog.Likes
		}
		if len(counts) == 0 || counts[len(counts)-1] != key {
			counts = append(counts, key)
		}
	}
	for author, err := range blog.WalkList(ctx, blog.Subscription.From(login), s.Store.Logins) {
		if err != nil {
			return err
		}
		counts = append(counts, blog.FollowersOf(author))
	}
	followers, err := s.Store.Logins(ctx, blog.Subscription.To(login), "", mostTold+1)
	if err != nil {
		return err
	}
	purge := func(ctx context.Context) error { return s.Store.PurgeUser(ctx, login) }
	if err := changes.Write(ctx, s.Notices, purge, lostSubscriptions(followers)...); err != nil {
		return err
	}
	return s.Tallies.Recount(ctx, counts...)
}

// mostTold is the most followers of a deleted account whose cached subscriptions are dropped one by one.
const mostTold = 200

func lostSubscriptions(followers []blog.Login) (changed []blog.Change) {
	if len(followers) > mostTold {
		return []blog.Change{{Kind: blog.AnythingChanged}}
	}
	for _, follower := range followers {
		changed = append(changed, blog.Change{Kind: blog.SubscriptionsChanged, Login: follower})
	}
	return changed
}

const repairParallelism = 8

// repairSocial makes tags, numbers and notifications agree with the posts, reactions and subscriptions.
func (s *Site) repairSocial(ctx context.Context) error {
	if err := s.Store.MendReactions(ctx); err != nil {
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
					s.Accounts.MendAvatar(running, user),
					s.Tallies.Recount(running, blog.FollowersOf(user.Login)),
					s.Notifications.EraseOrphans(running, user.Login),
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
	return errors.Join(s.derive(ctx, post), s.Reactions.Repair(ctx, post.Ref()))
}
