// Package allowance holds each user to a limit on something that is slow to
// count, such as subscriptions or stored bytes, without counting it each time.
package allowance

import (
	"context"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// lifetime bounds both the memory held and the harm of an addition that Raise was not told of.
const lifetime = time.Minute

// Allowance keeps an estimate for each user that is never too low: their last
// count, plus all that may have been added since it began. It counts again only
// when that would pass the limit. Concurrent additions can each take the last of the room.
type Allowance struct {
	limit int64
	count func(context.Context, blog.Login) (int64, error)

	mu        sync.Mutex
	estimates map[blog.Login]*estimate
	since     time.Time
}

type estimate struct {
	used    int64
	counted bool
}

// New returns an Allowance of limit for each user.
func New(limit int64, count func(context.Context, blog.Login) (int64, error)) *Allowance {
	return &Allowance{limit: limit, count: count}
}

// HasRoom reports whether the user may add amount.
func (a *Allowance) HasRoom(ctx context.Context, login blog.Login, amount int64) (bool, error) {
	a.mu.Lock()
	if time.Since(a.since) > lifetime {
		a.estimates, a.since = map[blog.Login]*estimate{}, time.Now()
	}
	if known := a.estimates[login]; known != nil && known.counted && known.used+amount <= a.limit {
		a.mu.Unlock()
		return true, nil
	}
	fresh := &estimate{}
	a.estimates[login] = fresh
	a.mu.Unlock()

	used, err := a.count(ctx, login)
	a.mu.Lock()
	defer a.mu.Unlock()
	fresh.used, fresh.counted = fresh.used+used, err == nil
	return err == nil && used+amount <= a.limit, err
}

// Raise notes that the user may have added amount, on any instance.
func (a *Allowance) Raise(login blog.Login, amount int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if known := a.estimates[login]; known != nil {
		known.used += amount
	}
}

// Drop forgets one user's estimate.
func (a *Allowance) Drop(login blog.Login) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.estimates, login)
}

// Forget drops every estimate.
func (a *Allowance) Forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.since = time.Time{}
}
