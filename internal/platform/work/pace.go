package work

import (
	"context"

	"golang.org/x/time/rate"
)

// Background work may send so many queries a second, after a burst that is enough for most tasks.
const (
	queriesASecond = 2000
	queryBurst     = 10_000
)

// NewPace returns a function to call before each query. It holds an instance's repairs, recounts and erasures to one rate.
func NewPace() func(context.Context) {
	limiter := rate.NewLimiter(queriesASecond, queryBurst)
	return func(ctx context.Context) {
		if IsBackground(ctx) {
			_ = limiter.Wait(ctx) // If ctx ends, so does the query.
		}
	}
}
