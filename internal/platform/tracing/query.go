// Package tracing adds a store's queries to the OpenTelemetry trace of the request that makes them.
package tracing

import (
	"context"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Span is a query under way.
type Span struct{ span trace.Span }

// Query starts a span, if ctx is in a trace. The text must hold none of the query's values.
func Query(ctx context.Context, system, text string) Span {
	parent := trace.SpanFromContext(ctx)
	if !parent.IsRecording() {
		return Span{}
	}
	operation, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	_, span := parent.TracerProvider().Tracer("img2web").Start(ctx, operation, trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(attribute.String("db.system.name", system), attribute.String("db.query.text", text)))
	return Span{span}
}

// End takes the address of the query's error, so that it can be deferred.
func (s Span) End(err *error) {
	if s.span == nil {
		return
	}
	if *err != nil {
		s.span.SetStatus(codes.Error, (*err).Error())
	}
	s.span.End()
}
