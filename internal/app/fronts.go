package app

import (
	"context"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/front/servers"

	"github.com/img2web/img2web/api"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/mastodon"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/front/web"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Fronts are the settings of a site's HTTP side. The benchmark swaps parts of
// them, to put its baselines behind the same middleware.
type Fronts struct {
	front.Config
	Admission route.Config
	site      *Site
}

// Fronts returns them for a server that begins to shut down when draining is closed.
func (s *Site) Fronts(draining <-chan struct{}) Fronts {
	options := s.Options
	fronts := Fronts{
		site: s,
		Config: front.Config{
			Services:    s.Services,
			SiteName:    options.SiteName,
			Version:     options.Version,
			Gateway:     options.Gateway,
			MembersOnly: options.MembersOnly,
			Signup:      options.Signup,
			Review:      options.Review,
			Language:    options.Language,
			ImageURL:    options.ImageURL,
			NoApps:      options.NoApps,
			Limits:      options.Limits,
			Caches:      s.caches(),
			CacheBytes:  options.cacheShare(frontShare),
			Ready:       s.ready,
			Draining:    draining,
			Now:         options.Now,
		},
		Admission: route.Config{
			Accounts:        s.Accounts,
			Notices:         s.Notices,
			Limiter:         s.Limiter,
			Limits:          options.Limits,
			Gateway:         options.Gateway,
			GatewayIDHeader: options.GatewayIDHeader,
			Issuer:          options.Issuer,
			MembersOnly:     options.MembersOnly,
			PublicURL:       options.PublicURL,
			CORSOrigins:     options.CORSOrigins,
			Clips:           s.Clips,
			UploadMemory:    options.UploadMemory(),
			Log:             options.Log,
			OnLimited:       options.Metrics.CountLimited,
		},
	}
	if s.Federation != nil {
		fronts.Admission.Discover = s.Federation.Discover
	}
	if !options.NoApps {
		fronts.Admission.Apps = s.OAuth
	}
	return fronts
}

// Routes lists every route of the site, those of the Mastodon API apart.
func (f Fronts) Routes() (own, forApps []route.Route) {
	own = slices.Concat(api.Routes(f.Config), web.Routes(f.Config), servers.Routes(f.Config))
	if f.NoApps {
		return own, nil
	}
	return own, mastodon.Routes(f.Config)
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
	config := server.HandlerConfig{
		Admission:    admission,
		Proxies:      f.Admission.Proxies,
		AllowedIPs:   options.AllowedIPs,
		CORSOrigins:  options.CORSOrigins,
		NotFoundPage: web.NotFoundPage(f.Config),
		Traces:       options.Traces,
		Metrics:      options.Metrics,
		Log:          options.Log,
	}
	routes, forApps := f.Routes()
	if forApps != nil {
		routes, config.Before = slices.Concat(routes, forApps, mastodon.Unmatched(forApps)), append(config.Before, mastodon.Middleware)
	}
	if f.Federation != nil {
		config.Before = append(config.Before, servers.Middleware)
	}
	return server.NewHandler(config, routes), nil
}

// ready fails while the instance should get no requests.
func (s *Site) ready(ctx context.Context) error {
	if roll, ok := s.Notices.(*changes.Roll); ok {
		if err := roll.Ready(); err != nil {
			return err
		}
	}
	return s.Upkeep.Ready(ctx)
}
