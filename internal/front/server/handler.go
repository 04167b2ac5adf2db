// Package server puts routes on the network: middleware, metrics, timeouts and draining.
package server

import (
	"log/slog"
	"net/http"

	"github.com/rs/cors"
	"go.opentelemetry.io/otel/trace"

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
	// NotFoundPage, if set, answers a browser that opens an address with no page. Its Fail also explains
	// why one cannot open a file, such as a picture, that the session cookie is good for.
	NotFoundPage route.Route
	// Before wraps the routes, for the fronts that have conventions of their own.
	Before []func(next http.Handler) http.Handler
	// Traces is nil unless requests are traced.
	Traces  trace.TracerProvider
	Metrics *Metrics
	Log     *slog.Logger
}

// NewHandler serves routes. Middleware wraps the router, since the router's
// own would miss the requests that match no route.
func NewHandler(config HandlerConfig, routes []route.Route) http.Handler {
	var handler http.Handler = newRouter(config.Admission, routes, config.NotFoundPage)
	if len(config.CORSOrigins) > 0 {
		handler = cors.New(cors.Options{
			AllowedOrigins: config.CORSOrigins,
			AllowedMethods: methods,
			AllowedHeaders: []string{"Authorization", "Content-Type", "Idempotency-Key", "If-None-Match", "Range", "Traceparent", "Tracestate"},
			ExposedHeaders: []string{"Link", "ETag", "Retry-After", "RateLimit", "RateLimit-Policy", requestIDHeader},
			MaxAge:         3600,
		}).Handler(handler)
	}
	for _, wrap := range config.Before {
		handler = wrap(handler)
	}
	if len(config.AllowedIPs) > 0 {
		handler = allowOnly(config.AllowedIPs, config.Proxies, handler)
	}
	handler = observe(config.Log, config.Metrics, handler)
	if config.Traces != nil {
		handler = traced(config.Traces, handler)
	}
	return handler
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
