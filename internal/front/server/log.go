package server

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	requestMessage = "request"

	// Batches save a system call for each request, which is about 3% of a cached picture's cost.
	batchDelay = 10 * time.Millisecond
	// batchBytes is the most that a pipe keeps in one piece when others write to it too.
	batchBytes = 4 << 10
)

// LogConfig is what a log keeps, and in which form.
type LogConfig struct {
	Level slog.Level
	// Text is in place of JSON.
	Text bool
}

// NewLog adds a request's id to whatever is logged under its context. Requests' own lines are
// written in batches. Any other line is written at once, after those that were waiting.
func NewLog(out io.Writer, config LogConfig) *slog.Logger {
	lines, options := &batch{out: out}, &slog.HandlerOptions{Level: config.Level}
	if config.Text {
		return slog.New(logHandler{slog.NewTextHandler(lines, options), lines})
	}
	return slog.New(logHandler{slog.NewJSONHandler(lines, options), lines})
}

type logHandler struct {
	slog.Handler
	lines *batch
}

func (h logHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(requestIDKey{}).(string); ok {
		record.AddAttrs(slog.String("request_id", id))
	}
	if record.Message != requestMessage {
		defer h.lines.flush()
	}
	return h.Handler.Handle(ctx, record)
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logHandler{h.Handler.WithAttrs(attrs), h.lines}
}

func (h logHandler) WithGroup(name string) slog.Handler {
	return logHandler{h.Handler.WithGroup(name), h.lines}
}

// batch joins whole lines. A bufio.Writer would split them, and stop for good at its first error.
type batch struct {
	out io.Writer

	mu      sync.Mutex
	waiting []byte
}

func (b *batch) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.waiting) == 0 {
		time.AfterFunc(batchDelay, b.flush)
	} else if len(b.waiting)+len(line) > batchBytes {
		b.writeWaiting() // The timer that these lines set is still to come.
	}
	b.waiting = append(b.waiting, line...)
	return len(line), nil
}

func (b *batch) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writeWaiting()
}

// writeWaiting needs the lock.
func (b *batch) writeWaiting() {
	if len(b.waiting) > 0 {
		_, _ = b.out.Write(b.waiting) // There is nowhere else to report it.
		b.waiting = b.waiting[:0]
	}
}
