// Package server puts routes on the network: middleware, metrics, timeouts and draining.
package server

import (
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/mux"
	"github.com/rs/cors"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// HandlerConfig is what surrounds the routes.
type HandlerConfig struct {
	Admission *route.Admission
	Proxies   route.Proxies
	// AllowedIPs, unless empty, are the only clients that are served.
	AllowedIPs  route.Networks
	CORSOrigins []string
	// Lost, if set, answers a browser that opens an address with no page. Its Fail also explains
	// why one cannot open a file, such as a picture, that the session cookie is good for.
	Lost    route.Route
	Metrics *Metrics
	Log     *slog.Logger
}

// NewHandler serves routes. Middleware wraps the router, since the router's
// own would miss the requests that match no route.
func NewHandler(config HandlerConfig, routes []route.Route) http.Handler {
	handler := newRouter(config.Admission, routes, config.Lost)
	if len(config.CORSOrigins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: config.CORSOrigins,
			AllowedMethods: methods,
			AllowedHeaders: []string{"Authorization", "Content-Type", "Idempotency-Key", "If-None-Match", "Range"},
			ExposedHeaders: []string{"Link", "ETag", "Retry-After", "RateLimit", "RateLimit-Policy", requestIDHeader},
			MaxAge:         3600,
		}).Handler(handler)
	}
	if len(config.AllowedIPs) > 0 {
		handler = allowOnly(config.AllowedIPs, config.Proxies, handler)
	}
	return observe(config.Log, config.Metrics, handler)
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

func newRouter(admission *route.Admission, routes []route.Route, lostRoute route.Route) http.Handler {
	router := mux.NewRouter().SkipClean(true)
	lost := newLostBrowsers(admission, lostRoute)
	// One mux route a path, which then knows all its methods.
	byPath := map[string]byMethod{}
	for _, route := range routes {
		route = lost.explain(route)
		if byPath[route.Path] == nil {
			byPath[route.Path] = byMethod{}
			router.Handle(route.Path, lost.before(byPath[route.Path]))
		}
		byPath[route.Path][route.Method] = admission.Handler(route)
		if route.Method == http.MethodGet {
			byPath[route.Path][http.MethodHead] = admission.Handler(route)
		}
	}
	router.NotFoundHandler = lost.before(nil)
	return router
}

type byMethod map[string]http.Handler

func (b byMethod) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := b[r.Method]; handler != nil {
		handler.ServeHTTP(w, r)
		return
	}
	if len(b) == 0 {
		route.WriteProblem(w, blog.Errorf(blog.NotFound, "there is no such route; /openapi.yaml lists them"))
		return
	}
	allowed := strings.Join(slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return b[method] == nil }), ", ")
	w.Header().Set("Allow", allowed)
	route.WriteProblem(w, blog.Errorf(blog.MethodNotAllowed, "this route takes %s", allowed))
}

// allowOnly leaves the health checks open to the machine itself, for img2web healthcheck.
func allowOnly(allowed route.Networks, proxies route.Proxies, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client := proxies.ClientAddress(r)
		if allowed.Contains(client) || client.IsLoopback() && isHealthCheck(r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		route.WriteProblem(w, blog.Errorf(blog.Forbidden, "this site does not serve the address %s", client))
	})
}

func isHealthCheck(path string) bool { return path == "/healthz" || path == "/readyz" }
