// Package app connects the services to the backends that its caller chose,
// and the fronts to the services. Commands, tests and the benchmark share it.
package app

import (
	"cmp"
	"context"
	"log/slog"
	"net/url"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// Backends are where a site keeps things.
type Backends struct {
	Store   store.Store
	Media   post.Media
	Notices changes.Bus
	Limiter ratelimit.Limiter
	Keys    idempotency.Keys
}

// Options are a site's settings. The zero value is an open, public site with no cache and no limits.
type Options struct {
	Gateway, MembersOnly, SignupClosed bool
	// NoApps turns the Mastodon API off, and with it the tokens that apps hold.
	NoApps bool
	// GatewayIDHeader names the header with a gateway's own id for the caller, if it has such ids.
	GatewayIDHeader string
	CacheBytes      int64
	// ImageCacheBytes bounds the cached bytes of pictures, apart from CacheBytes.
	ImageCacheBytes int64
	// Quota is how many bytes each user may store; 0 is any.
	Quota   int64
	Imports ImportOptions
	// ImageMemory is 2 GiB unless set.
	ImageMemory    int64
	Limits         ratelimit.Rules
	TrustedProxies route.Networks
	AllowedIPs     route.Networks
	CORSOrigins    []string
	PublicURL      *url.URL
	Metrics        *server.Metrics
	Log            *slog.Logger
	Now            func() time.Time
}

// UploadMemory is the part of ImageMemory for files that wait to be decoded.
func (o Options) UploadMemory() int64 { return o.ImageMemory / 4 }

// Site is the services of one instance.
type Site struct {
	Backends
	Social
	MastodonServices
	Options    Options
	Photos     *photo.Processor
	Visibility *visibility.Rule
	Stats      *stats.Counter
	Accounts   *account.Service
	Posts      *post.Service
	Relations  *relation.Service
	Feed       *feed.Service
	Moderation *moderation.Service
	Exports    *export.Service
	Imports    *jobs.Service
}

// Each service's share of the cache, in sixteenths. The feed has the rest.
const (
	accountShare, visibilityShare, postShare, encodedShare = 2, 1, 1, 1
	socialShare, appsShare                                 = 2, 1
	feedShare                                              = 16 - accountShare - visibilityShare - postShare - encodedShare - socialShare - appsShare
)

func (o Options) cacheShare(sixteenths int64) int64 { return o.CacheBytes * sixteenths / 16 }

// New connects the services. The Site must be closed before its backends are.
func New(backends Backends, options Options) *Site {
	options.ImageMemory = cmp.Or(options.ImageMemory, 2<<30)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.Metrics == nil {
		options.Metrics = server.NewMetrics()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Site{Backends: backends, Options: options}
	s.Photos = photo.NewProcessor(photo.Config{Memory: options.ImageMemory - options.UploadMemory(), Queue: 512})
	s.Stats = stats.New(s.Store, options.Now)
	s.Visibility = visibility.New(visibility.Config{
		Store:       s.Store,
		Notices:     s.Notices,
		MembersOnly: options.MembersOnly,
		CacheBytes:  options.cacheShare(visibilityShare),
	})
	s.Accounts = account.New(account.Config{
		Store:           s.Store,
		Notices:         s.Notices,
		Keys:            s.Keys,
		MakeAvatar:      s.Photos.Avatar,
		Erase:           s.erase,
		WentPublic:      func(ctx context.Context, login blog.Login) error { return s.Relations.ApproveAll(ctx, login) },
		StandingChanged: s.standingChanged,
		SignupClosed:    options.SignupClosed,
		MembersOnly:     options.MembersOnly,
		CacheBytes:      options.cacheShare(accountShare),
		Now:             options.Now,
		Log:             options.Log,
	})
	s.Posts = post.New(post.Config{
		Store:           s.Store,
		Media:           s.Media,
		Accounts:        s.Accounts,
		Photos:          s.Photos,
		Dependents:      dependents{s},
		Visibility:      s.Visibility,
		Notices:         s.Notices,
		Stats:           s.Stats,
		Keys:            s.Keys,
		Quota:           options.Quota,
		CacheBytes:      options.cacheShare(postShare),
		ImageCacheBytes: options.ImageCacheBytes,
		Now:             options.Now,
		Log:             options.Log,
	})
	s.Relations = relation.New(relation.Config{Store: s.Store, Accounts: s.Accounts, Dependents: dependents{s}, Visibility: s.Visibility, Notices: s.Notices})
	s.Feed = feed.New(feed.Config{
		Store:      s.Store,
		Accounts:   s.Accounts,
		Visibility: s.Visibility,
		Notices:    s.Notices,
		CacheBytes: options.cacheShare(feedShare),
		Now:        options.Now,
		OnPage:     options.Metrics.CountPage,
	})
	s.connectSocial(options.cacheShare(socialShare))
	s.Moderation = moderation.New(moderation.Config{Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Reactions: s.Reactions, Now: options.Now})
	s.connectApps()
	s.Imports = s.newImports()
	s.Exports = export.New(export.Config{Store: s.Store, Posts: s.Posts, Relations: s.Relations, Reactions: s.Reactions, Notifications: s.Notifications})
	options.Metrics.WatchCaches(s.Accounts.CacheUsage)
	options.Metrics.WatchCaches(s.Visibility.CacheUsage)
	options.Metrics.WatchCaches(s.Posts.CacheUsage)
	options.Metrics.WatchCaches(s.Feed.CacheUsage)
	return s
}

// Close finishes the services' background work.
func (s *Site) Close() {
	s.Imports.Close()
	s.Tallies.Close()
	if err := s.Stats.Close(); err != nil {
		s.Options.Log.Warn("the last seconds of activity were not counted", "error", err)
	}
}
