package server

import (
	"context"
	"net/http"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/img2web/img2web/internal/front/route"
)

// traced starts a span for each request but the health checks, under the one that its traceparent names.
func traced(traces trace.TracerProvider, next http.Handler) http.Handler {
	return otelhttp.NewHandler(next, "", otelhttp.WithTracerProvider(traces), otelhttp.WithPropagators(propagation.TraceContext{}),
		otelhttp.WithFilter(func(r *http.Request) bool { return !isHealthCheck(r.URL.Path) }))
}

// describeSpan adds what is known only once a request has been routed and admitted.
func describeSpan(ctx context.Context, method string, response *route.Response) {
	if span := trace.SpanFromContext(ctx); span.IsRecording() && response.Route != "" {
		span.SetName(method + " " + response.Route)
		span.SetAttributes(attribute.String("http.route", response.Route), attribute.String("enduser.id", response.Caller.Actor()))
	}
}
