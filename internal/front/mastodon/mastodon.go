// Package mastodon is the front for apps that speak Mastodon's client API. It
// translates between Mastodon's words and the services', and federates with nobody.
package mastodon

import (
	"slices"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/marker"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/moderation"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/numbering"
	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what the routes need.
type Config struct {
	Accounts      *account.Service
	Posts         *post.Service
	Relations     *relation.Service
	Feed          *feed.Service
	Everyone      *feed.Everyone
	Discovery     *discovery.Service
	Reactions     *reaction.Service
	Notifications *notification.Service
	Mentions      *mention.Service
	Moderation    *moderation.Service
	Views         *view.Service
	Visibility    *visibility.Rule
	OAuth         *oauth.Service
	Markers       *marker.Service
	Numbering     *numbering.Service
	Uploads       *upload.Service

	// SiteName is "img2web" unless set. Version is the program's.
	SiteName, Version string
	// Limits are applied by admission. A refusal here tells them as Mastodon would.
	Limits ratelimit.Rules
	// CacheBytes bounds the statuses and accounts that are kept as JSON; 0 keeps none.
	CacheBytes int64
	Now        func() time.Time

	MembersOnly, SignupClosed bool
}

type handler struct {
	Config
	encoded encodings
}

const (
	actor, viewer, anyone = route.Actor, route.Viewer, route.Anyone
	read, write           = ratelimit.Read, ratelimit.Post

	v1, v2 = "/api/v1", "/api/v2"
)

// Routes returns the routes. The consent page is among those of package web.
func Routes(config Config) []route.Route {
	h := &handler{Config: config, encoded: newEncodings(config.CacheBytes)}
	routes := slices.Concat(
		h.timelineRoutes(),
		h.unsupportedRoutes(),
		h.statusRoutes(),
		h.composeRoutes(),
		h.mediaRoutes(),
		h.searchRoutes(),
		h.accountRoutes(),
		h.relationRoutes(),
		h.notificationRoutes(),
		h.markerRoutes(),
		h.reportRoutes(),
		h.instanceRoutes(),
		h.oauthRoutes(),
	)
	for i, served := range routes {
		routes[i].ForApps = true
		if served.Fail == nil {
			routes[i].Fail = h.failWithin(served.Class)
		}
	}
	return routes
}
