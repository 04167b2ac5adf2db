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
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/platform/stats"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/transfer/export"
)

// Backends are where a site keeps things.
type Backends struct {
	Store store.Store
	Media post.Media
	Shared
}

// Shared is the state that several instances have in common.
type Shared struct {
	Notices  changes.Bus
	Limiter  ratelimit.Limiter
	Keys     idempotency.Keys
	Activity stats.Counter
}

// InMemory is the Shared of a lone instance.
func InMemory() Shared {
	return Shared{Notices: &changes.Memory{}, Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory(), Activity: stats.NewMemory(time.Now)}
}

// InRedis returns Shared on conn, and a function that stops its background work.
func InRedis(conn *redisconn.Conn) (shared Shared, stop func()) {
	notices, activity := changes.NewRedis(conn), stats.NewRedis(conn, time.Now)
	return Shared{Notices: notices, Limiter: ratelimit.NewRedis(conn), Keys: idempotency.NewRedis(conn), Activity: activity}, func() {
		notices.Close()
		activity.Close()
	}
}

// Options are a site's settings. The zero value is an open, public site with no cache and no limits.
type Options struct {
	Gateway, MembersOnly, SignupClosed bool
	CacheBytes                         int64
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
	Options       Options
	Photos        *photo.Processor
	Accounts      *account.Service
	Posts         *post.Service
	Subscriptions *relation.Service
	Feed          *feed.Service
	Exports       *export.Service
}

// Users and tokens get an eighth of the cache.
const accountCacheShare = 8

// New connects the services.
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
	s.Accounts = account.New(account.Config{
		Store:        s.Store,
		Notices:      s.Notices,
		EraseMedia:   func(ctx context.Context, login blog.Login) error { return s.Posts.EraseMedia(ctx, login) },
		SignupClosed: options.SignupClosed,
		CacheBytes:   options.CacheBytes / accountCacheShare,
		Now:          options.Now,
		Log:          options.Log,
	})
	s.Posts = post.New(post.Config{
		Store:    s.Store,
		Media:    s.Media,
		Users:    s.Accounts,
		Photos:   s.Photos,
		Notices:  s.Notices,
		Activity: s.Activity,
		Keys:     s.Keys,
		Now:      options.Now,
		Log:      options.Log,
	})
	s.Subscriptions = relation.New(s.Store, s.Accounts, s.Notices)
	s.Feed = feed.New(feed.Config{
		Store:      s.Store,
		Users:      s.Accounts,
		Notices:    s.Notices,
		CacheBytes: options.CacheBytes - options.CacheBytes/accountCacheShare,
		OnPage:     options.Metrics.CountPage,
	})
	s.Exports = export.New(export.Config{Store: s.Store, Posts: s.Posts, Subscriptions: s.Subscriptions})
	options.Metrics.WatchCaches(s.Accounts.CacheUsage)
	options.Metrics.WatchCaches(s.Feed.CacheUsage)
	return s
}
