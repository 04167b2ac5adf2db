package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/front/route"
)

const requestIDHeader = "X-Request-Id"

type requestIDKey struct{}

var plainID = regexp.MustCompile(`^[\w.-]{1,64}$`)

// observe gives each request an id, a log line and a place in the metrics, and survives its panic.
func observe(log *slog.Logger, metrics *Metrics, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, response, id := time.Now(), route.Observe(w), r.Header.Get(requestIDHeader)
		if id == "" || !plainID.MatchString(id) {
			id = strconv.FormatUint(rand.Uint64(), 36) //nolint:gosec // It must differ, but is no secret.
		}
		w.Header().Set(requestIDHeader, id)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		ctx := context.WithValue(r.Context(), requestIDKey{}, id)

		defer func() {
			failure := recover()
			aborted := failure != nil && !answerPanic(ctx, log, response, failure)
			status, took, level := cmp.Or(response.Status, http.StatusOK), time.Since(began), slog.LevelInfo
			metrics.countRequest(r.Method, response.Route, status, took)
			if isHealthCheck(response.Route) {
				level = slog.LevelDebug
			}
			describeSpan(ctx, r.Method, response)
			// Not the query: it may hold a password.
			log.LogAttrs(ctx, level, "request", slog.String("method", r.Method), slog.String("path", r.URL.Path[:min(len(r.URL.Path), 256)]),
				slog.Int("status", status), slog.Int64("bytes", response.Bytes), slog.Int64("microseconds", took.Microseconds()),
				unlessEmpty("caller", string(response.Caller.Login)), unlessEmpty("key", response.Caller.Key))
			if aborted {
				panic(http.ErrAbortHandler)
			}
		}()
		next.ServeHTTP(response, r.WithContext(ctx))
	})
}

// unlessEmpty returns the zero Attr, which a log leaves out, for an empty value.
func unlessEmpty(key, value string) slog.Attr {
	if value == "" {
		return slog.Attr{}
	}
	return slog.String(key, value)
}

// answerPanic reports whether it was not too late to send an error.
func answerPanic(ctx context.Context, log *slog.Logger, response *route.Response, failure any) bool {
	if err, ok := failure.(error); ok && errors.Is(err, http.ErrAbortHandler) {
		return false
	}
	log.ErrorContext(ctx, "panic", "value", failure, "stack", string(debug.Stack()))
	if response.Status != 0 {
		return false
	}
	route.WriteProblem(response, errors.New("panic"))
	return true
}
