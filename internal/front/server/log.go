package server

import (
	"context"
	"io"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// LogConfig is what a log keeps, and in which form.
type LogConfig struct {
	Level slog.Level
	// Text is in place of JSON.
	Text bool
}

// NewLog adds a request's id, and that of any trace, to whatever is logged under its context.
func NewLog(out io.Writer, config LogConfig) *slog.Logger {
	options := &slog.HandlerOptions{Level: config.Level}
	if config.Text {
		return slog.New(logHandler{slog.NewTextHandler(out, options)})
	}
	return slog.New(logHandler{slog.NewJSONHandler(out, options)})
}

type logHandler struct{ slog.Handler }

func (h logHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(requestIDKey{}).(string); ok {
		record.AddAttrs(slog.String("request_id", id))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logHandler{h.Handler.WithAttrs(attrs)}
}

func (h logHandler) WithGroup(name string) slog.Handler { return logHandler{h.Handler.WithGroup(name)} }
