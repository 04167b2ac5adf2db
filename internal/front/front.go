// Package front has what the REST API, the pages and the Mastodon API are all made from.
package front

import (
	"cmp"
	"context"
	"time"

	"github.com/img2web/img2web/internal/service/federation"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/about"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/service/marker"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/push"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
	"github.com/img2web/img2web/internal/words"
)

// Services are one instance's rules. Each has this one name everywhere.
type Services struct {
	About     *about.Service
	Accounts  *account.Service
	Albums    *album.Service
	Audit     *audit.Log
	Clips     *clip.Converter
	Discovery *discovery.Service
	Exports   *export.Service
	Feed      Feed
	// Federation and Domains are nil unless the site federates.
	Federation    *federation.Service
	Domains       *federation.Domains
	Home          *home.Service
	Imports       *jobs.Service
	Markers       *marker.Service
	Mentions      *mention.Service
	Moderation    *moderation.Service
	Notifications *notification.Service
	Numbering     *numbering.Service
	OAuth         *oauth.Service
	Outbox        *outbox.Outbox
	Posts         *post.Service
	Push          *push.Service
	Reactions     *reaction.Service
	Relations     *relation.Service
	Stats         *stats.Counter
	Uploads       *upload.Service
	Views         *view.Service
}

// Feed is a *feed.Service, or a timeline that the benchmark compares it with.
type Feed interface {
	Page(ctx context.Context, viewer blog.User, source feed.Source, query blog.PageQuery) (blog.Page, error)
	Watch(ctx context.Context, reader blog.Login) (*feed.Watch, error)
}

// Config is what a front's routes need.
type Config struct {
	Services
	// SiteName is the site's own, and Version the program's.
	SiteName, Version string
	// NoApps means that the site has no Mastodon API.
	Gateway, MembersOnly, NoApps bool
	Signup                       account.Signup
	Review                       post.Review
	// Language is for those whose own the site does not speak.
	Language *words.Language
	// ImageURL starts the addresses of public pictures, if they are not the site's own.
	ImageURL string
	// Limits are applied by admission.
	Limits ratelimit.Rules
	Caches cache.Registry
	// CacheBytes bounds what each front keeps as JSON; 0 keeps none.
	CacheBytes int64
	// Ready fails while the database does not answer.
	Ready func(ctx context.Context) error
	// Draining is closed when the server begins to shut down.
	Draining <-chan struct{}
	Now      func() time.Time
}

// LanguageOf returns the caller's language, or else their browser's, or else the site's.
func (c *Config) LanguageOf(r *route.Request) *words.Language {
	return cmp.Or(words.Find(r.Caller.Language), words.Accepted(r.Header.Get("Accept-Language")), c.Language)
}

// Fetch returns the person or the post that a member has typed the address of, on any server. It returns nothing for other text.
func (c *Config) Fetch(r *route.Request, typed string) (blog.PostRef, error) {
	if c.Federation == nil || r.Caller.Login == "" {
		return blog.PostRef{}, nil
	}
	found, err := c.Federation.Find(r.Context(), typed)
	r.Request = r.WithContext(cache.Renew(r.Context()))
	if err != nil {
		return blog.PostRef{}, blog.IgnoreNotFound(err)
	}
	return found, nil
}
