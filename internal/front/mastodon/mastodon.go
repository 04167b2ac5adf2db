// Package mastodon is the front for apps that speak Mastodon's client API. It
// translates between Mastodon's words and the services'.
package mastodon

import (
	"slices"

	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

type handler struct {
	front.Config
	encoded encodings
}

const (
	actor, viewer, anyone = route.Actor, route.Viewer, route.Anyone
	read, write           = ratelimit.Read, ratelimit.Post

	v1, v2 = "/api/v1", "/api/v2"
)

// Routes returns the routes. The consent page is among those of package web.
func Routes(config front.Config) []route.Route {
	h := &handler{Config: config, encoded: newEncodings(config)}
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
		h.pushRoutes(),
		h.markerRoutes(),
		h.reportRoutes(),
		h.instanceRoutes(),
		h.oauthRoutes(),
	)
	for i, served := range routes {
		routes[i].Admit = h.admit
		if served.Fail == nil {
			routes[i].Fail = h.failWithin(served.Class)
		}
	}
	return routes
}
