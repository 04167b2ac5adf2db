package app

import (
	"github.com/img2web/img2web/feed"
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
	people := directory.New(directory.Config{Store: s.Store, Accounts: s.Accounts, Notices: s.Notices, CacheBytes: 3 * eighth})
	s.Everyone = feed.NewEveryone(s.Feed, people.Listed, eighth)
	s.Discovery = discovery.New(discovery.Config{
		Store: s.Store, Accounts: s.Accounts, Directory: people, Posts: s.Posts, Visibility: s.Visibility, Now: options.Now,
	})
	s.Mentions = mention.New(s.Accounts, options.PublicURL)
	s.Tallies = tally.New(tally.Config{Store: s.Store, Visibility: s.Visibility, Notices: s.Notices, CacheBytes: 2 * eighth, Log: options.Log})
	s.Notifications = notification.New(notification.Config{
		Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Mentions: s.Mentions, Visibility: s.Visibility, Notices: s.Notices, Now: options.Now,
	})
	s.Reactions = reaction.New(reaction.Config{
		Store:         s.Store,
		Accounts:      s.Accounts,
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
		Accounts: s.Accounts, Posts: s.Posts, Relations: s.Relations, Reactions: s.Reactions, Tallies: s.Tallies, Visibility: s.Visibility,
		Notices: s.Notices, CacheBytes: eighth / 2,
	})
	options.Metrics.WatchCaches(s.Tallies.CacheUsage)
}
