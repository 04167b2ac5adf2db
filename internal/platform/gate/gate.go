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
	// Queue is how many may wait. The next is refused at once.
	Queue int64
	// MaxWait is how long each may wait; 0 means until its context ends.
	MaxWait time.Duration
}

// Gate admits work in order of arrival. Work heavier than the whole capacity runs alone.
type Gate struct {
	config  Config
	slots   *semaphore.Weighted
	waiting atomic.Int64
}

// New returns an empty Gate.
func New(config Config) *Gate {
	return &Gate{config: config, slots: semaphore.NewWeighted(config.Capacity)}
}

// Enter waits for weight to be free, or fails with blog.Unavailable.
func (g *Gate) Enter(ctx context.Context, weight int64) (leave func(), err error) {
	if leave, ok := g.TryEnter(weight); ok {
		return leave, nil
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.config.Queue {
		return nil, g.busy(nil)
	}
	bounded, cancel := ctx, func() {}
	if g.config.MaxWait > 0 {
		bounded, cancel = context.WithTimeout(ctx, g.config.MaxWait)
	}
	defer cancel()
	if leave, err = g.Await(bounded, weight); err != nil {
		return nil, g.busy(ctx.Err())
	}
	return leave, nil
}

// TryEnter takes weight only if it is free and nobody waits for it.
func (g *Gate) TryEnter(weight int64) (leave func(), ok bool) {
	weight = min(weight, g.config.Capacity)
	if !g.slots.TryAcquire(weight) {
		return nil, false
	}
	return func() { g.slots.Release(weight) }, true
}

// Await is Enter for work that must not be shed, and whose amount the caller
// bounds. It ignores Queue and MaxWait, and fails only when ctx ends.
func (g *Gate) Await(ctx context.Context, weight int64) (leave func(), err error) {
	weight = min(weight, g.config.Capacity)
	if err := g.slots.Acquire(ctx, weight); err != nil {
		return nil, g.busy(err)
	}
	return func() { g.slots.Release(weight) }, nil
}

// Waiting is the length of the queue.
func (g *Gate) Waiting() int { return int(g.waiting.Load()) }

func (g *Gate) busy(cause error) error {
	return blog.Causef(cause, blog.Unavailable, "the server is busy %s; try again shortly", g.config.Work)
}
