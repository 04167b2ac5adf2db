package app

import (
	"net/http"

	"github.com/img2web/img2web/api"
	"github.com/img2web/img2web/internal/front/mastodon"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/front/web"
)

// Fronts are the settings of a site's HTTP side. The benchmark swaps parts of
// them, to put its baselines behind the same middleware.
type Fronts struct {
	site      *Site
	Admission route.Config
	API       api.Config
	Web       web.Config
	Mastodon  mastodon.Config
}

// Fronts returns them for a server that begins to shut down when draining is closed.
func (s *Site) Fronts(draining <-chan struct{}) Fronts {
	options := s.Options
	fronts := Fronts{
		site: s,
		Admission: route.Config{
			Accounts:        s.Accounts,
			Notices:         s.Notices,
			Limiter:         s.Limiter,
			Limits:          options.Limits,
			Gateway:         options.Gateway,
			GatewayIDHeader: options.GatewayIDHeader,
			MembersOnly:     options.MembersOnly,
			PublicURL:       options.PublicURL,
			CORSOrigins:     options.CORSOrigins,
			UploadMemory:    options.UploadMemory(),
			Log:             options.Log,
			OnLimited:       options.Metrics.CountLimited,
		},
		API: api.Config{
			Accounts:      s.Accounts,
			Posts:         s.Posts,
			Relations:     s.Relations,
			Feed:          s.Feed,
			Exports:       s.Exports,
			Imports:       s.Imports,
			Stats:         s.Stats,
			Everyone:      s.Everyone,
			Discovery:     s.Discovery,
			Reactions:     s.Reactions,
			Notifications: s.Notifications,
			Views:         s.Views,
			Moderation:    s.Moderation,
			Ready:         s.ready,
			CacheBytes:    options.cacheShare(encodedShare),
			Draining:      draining,
			Gateway:       options.Gateway,
		},
		Web: web.Config{
			Mentions:      s.Mentions,
			Everyone:      s.Everyone,
			Discovery:     s.Discovery,
			Reactions:     s.Reactions,
			Notifications: s.Notifications,
			Views:         s.Views,
			Moderation:    s.Moderation,
			Accounts:      s.Accounts,
			Posts:         s.Posts,
			Relations:     s.Relations,
			Feed:          s.Feed,
			Exports:       s.Exports,
			Imports:       s.Imports,
			Stats:         s.Stats,
			Now:           options.Now,
			Gateway:       options.Gateway,
			MembersOnly:   options.MembersOnly,
			SignupClosed:  options.SignupClosed,
		},
		Mastodon: s.mastodonConfig(),
	}
	if !options.NoApps {
		fronts.Admission.Apps, fronts.Web.OAuth = s.OAuth, s.OAuth
	}
	return fronts
}

// Routes lists every route of the site.
func (f Fronts) Routes() []route.Route {
	routes := append(api.Routes(f.API), web.Routes(f.Web)...)
	if f.site.Options.NoApps {
		return routes
	}
	return append(routes, mastodon.Routes(f.Mastodon)...)
}

// Handler serves the site. Call it once.
func (f Fronts) Handler() (http.Handler, error) {
	options := f.site.Options
	var err error
	if f.Admission.Proxies, err = route.TrustProxies(options.TrustedProxies); err != nil {
		return nil, err
	}
	admission, err := route.NewAdmission(f.Admission)
	if err != nil {
		return nil, err
	}
	options.Metrics.WatchDecodeQueue(func() int { return admission.Waiting() + f.site.Photos.Waiting() })
	routes, config := f.Routes(), server.HandlerConfig{
		Admission:    admission,
		Proxies:      f.Admission.Proxies,
		AllowedIPs:   options.AllowedIPs,
		CORSOrigins:  options.CORSOrigins,
		NotFoundPage: web.NotFoundPage(f.Web),
		Metrics:      options.Metrics,
		Log:          options.Log,
	}
	if !options.NoApps {
		routes, config.Before = append(routes, mastodon.Unmatched(routes)...), mastodon.Middleware
	}
	return server.NewHandler(config, routes), nil
}
