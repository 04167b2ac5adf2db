// Package gate sheds load: it bounds the use of a scarce thing, how many may
// wait for it, and for how long.
package gate

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/img2web/img2web/internal/blog"
)

// Config sizes a Gate.
type Config struct {
	// Work completes "the server is busy …", such as "checking passwords".
	Work     string
	Capacity int64
	Queue    int64
	MaxWait  time.Duration
}

// Gate admits work in order of arrival.
type Gate struct {
	config  Config
	slots   *semaphore.Weighted
	waiting atomic.Int64
}

// New returns an empty Gate.
func New(config Config) *Gate {
	return &Gate{config: config, slots: semaphore.NewWeighted(config.Capacity)}
}

// Enter waits for weight to be free, or fails with blog.Unavailable. Work
// heavier than the whole capacity runs alone.
func (g *Gate) Enter(ctx context.Context, weight int64) (leave func(), err error) {
	weight = min(weight, g.config.Capacity)
	if !g.slots.TryAcquire(weight) && !g.wait(ctx, weight) {
		return nil, blog.Errorf(blog.Unavailable, "the server is busy %s; try again shortly", g.config.Work)
	}
	return func() { g.slots.Release(weight) }, nil
}

func (g *Gate) wait(ctx context.Context, weight int64) bool {
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.config.Queue {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, g.config.MaxWait)
	defer cancel()
	return g.slots.Acquire(ctx, weight) == nil
}

// Waiting is the length of the queue.
func (g *Gate) Waiting() int { return int(g.waiting.Load()) }
