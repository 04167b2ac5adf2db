package app

import (
	"github.com/img2web/img2web/internal/front/mastodon"
	"github.com/img2web/img2web/internal/service/marker"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/service/upload"
)

// MastodonServices are the services that only Mastodon apps need.
type MastodonServices struct {
	OAuth     *oauth.Service
	Markers   *marker.Service
	Numbering *numbering.Service
	Uploads   *upload.Service
}

// connectApps comes after the services of accounts and posts.
func (s *Site) connectApps() {
	options := s.Options
	s.OAuth = oauth.New(oauth.Config{Store: s.Store, Accounts: s.Accounts, Notices: s.Notices, CacheBytes: options.cacheShare(appsShare) / 8, Now: options.Now})
	s.Markers = marker.New(s.Store, options.Now)
	s.Numbering = numbering.New(s.Store)
	s.Uploads = upload.New(upload.Config{
		Store: s.Store, Posts: s.Posts, Memory: options.UploadMemory(), Now: options.Now, Log: options.Log,
	})
}

func (s *Site) mastodonConfig() mastodon.Config {
	return mastodon.Config{
		Accounts:      s.Accounts,
		Posts:         s.Posts,
		Relations:     s.Relations,
		Feed:          s.Feed,
		Everyone:      s.Everyone,
		Discovery:     s.Discovery,
		Reactions:     s.Reactions,
		Notifications: s.Notifications,
		Mentions:      s.Mentions,
		Moderation:    s.Moderation,
		Views:         s.Views,
		Visibility:    s.Visibility,
		OAuth:         s.OAuth,
		Markers:       s.Markers,
		Numbering:     s.Numbering,
		Uploads:       s.Uploads,
		Limits:        s.Options.Limits,
		CacheBytes:    s.Options.cacheShare(appsShare) * 7 / 8,
		Now:           s.Options.Now,
		MembersOnly:   s.Options.MembersOnly,
		SignupClosed:  s.Options.SignupClosed,
	}
}
