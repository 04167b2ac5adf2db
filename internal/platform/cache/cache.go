// Package cache keeps query results in bounded memory without ever serving one
// that an acknowledged change has outdated.
package cache

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

var errAbandoned = errors.New("the query that this request joined was abandoned")

// Cache maps keys to immutable values. A nil Cache holds nothing.
type Cache[K comparable, V any] struct {
	entries      table[K, V]
	hits, misses atomic.Uint64

	// mu orders the end of a fill against invalidation. Reads do not take it.
	mu    sync.Mutex
	fills map[K]*fill[V]
}

type entry[V any] struct {
	value   V
	expires time.Time
}

type fill[V any] struct {
	done  chan struct{}
	entry entry[V]
	err   error
}

// Invalidate drops key. A query for it that is in flight may have missed the
// change, so it is neither joined nor kept.
func (c *Cache[K, V]) Invalidate(key K) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.fills, key)
	c.entries.drop(key)
}

// Clear invalidates every key.
func (c *Cache[K, V]) Clear() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.fills)
	c.entries.InvalidateAll()
}

// Usage is what a cache holds and how well it has served.
type Usage struct {
	Hits, Misses, Bytes uint64
}

// Usage reports on the cache since it was made.
func (c *Cache[K, V]) Usage() Usage {
	if c == nil {
		return Usage{}
	}
	return Usage{Hits: c.hits.Load(), Misses: c.misses.Load(), Bytes: c.entries.WeightedSize()}
}

// View is a cache as one request may use it: not at all, unless it has caught up.
type View[K comparable, V any] struct {
	cache *Cache[K, V]
	now   time.Time
	// lifetime is how long an entry is used, from when its fill began.
	lifetime time.Duration
}

// View catches up on notices, if the request has not yet. See Allow.
func (c *Cache[K, V]) View(ctx context.Context) View[K, V] {
	if c != nil {
		if t := trusted(ctx); t != nil {
			return View[K, V]{cache: c, now: t.at, lifetime: t.lifetime}
		}
	}
	return View[K, V]{}
}

// InUse reports whether the view reads and fills the cache.
func (v View[K, V]) InUse() bool { return v.cache != nil }

// Peek returns key's value if it is at hand.
func (v View[K, V]) Peek(key K) (value V, found bool) {
	value, _, found = v.PeekUntil(key)
	return value, found
}

// PeekUntil is Peek that also says when the value expires, for what is derived from it.
func (v View[K, V]) PeekUntil(key K) (value V, expires time.Time, found bool) {
	held, found := v.live(key)
	if found {
		v.cache.hits.Add(1)
	}
	return held.value, held.expires, found
}

func (v View[K, V]) live(key K) (entry[V], bool) {
	if v.cache != nil {
		if held, found := v.cache.entries.get(key); found && v.now.Before(held.expires) {
			return held, true
		}
	}
	return entry[V]{}, false
}

// Get returns key's value, from one query shared by all who ask at once.
func (v View[K, V]) Get(ctx context.Context, key K, query func(context.Context) (V, error)) (V, error) {
	if value, found := v.Peek(key); found {
		return value, nil
	}
	if err := checkGuard(ctx); err != nil {
		var none V
		return none, err
	}
	return v.Grow(ctx, key, func(V) bool { return true }, func(ctx context.Context, _ V) (V, error) { return query(ctx) })
}

// Grow returns key's value if that is enough, and otherwise what one call of
// extend makes of it, or of the zero value. Growing does not put off expiry.
func (v View[K, V]) Grow(ctx context.Context, key K, enough func(V) bool, extend func(context.Context, V) (V, error)) (V, error) {
	var none V
	c := v.cache
	if c == nil {
		return extend(ctx, none)
	}
	for {
		c.mu.Lock()
		held, found := v.live(key)
		if found && enough(held.value) {
			c.mu.Unlock()
			return held.value, nil
		}
		running, joined := c.fills[key]
		if !joined {
			if !found {
				// Entries that were filled together should not expire together.
				held.expires = time.Now().Add(v.lifetime - rand.N(v.lifetime/4)) //nolint:gosec // It is no secret.
			}
			running = &fill[V]{done: make(chan struct{}), entry: held, err: errAbandoned}
			c.fills[key] = running
			c.mu.Unlock()
			c.run(ctx, key, running, extend)
			return running.entry.value, running.err
		}
		c.mu.Unlock()

		select {
		case <-ctx.Done():
			return none, ctx.Err()
		case <-running.done:
		}
		if running.err != nil || v.now.Before(running.entry.expires) && enough(running.entry.value) {
			return running.entry.value, running.err
		}
	}
}

func (c *Cache[K, V]) run(ctx context.Context, key K, f *fill[V], extend func(context.Context, V) (V, error)) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.fills[key] == f {
			delete(c.fills, key)
			if f.err == nil {
				c.entries.set(key, f.entry)
			}
		}
		close(f.done)
	}()
	c.misses.Add(1)
	// Others may be waiting, so this caller's leaving must not end the query.
	f.entry.value, f.err = extend(context.WithoutCancel(ctx), f.entry.value)
}
