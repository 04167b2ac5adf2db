package cache

import (
	"context"
	"sync"
	"time"
)

// Notices are what keeps caches true.
type Notices interface {
	// CatchUp delivers every change acknowledged before the call, and reports whether it could.
	CatchUp(ctx context.Context) bool
	// Lifetime is how long an entry that is filled now may be used.
	Lifetime() time.Duration
}

type trustKey struct{}

type trust struct {
	notices Notices
	// at is when catching up ended.
	at       time.Time
	once     sync.Once
	granted  bool
	lifetime time.Duration
}

// Allow lets the one request that ctx stands for use caches. Its first use of
// any catches up on notices. Under any other context, caches are bypassed.
func Allow(ctx context.Context, notices Notices) context.Context {
	return context.WithValue(ctx, trustKey{}, &trust{notices: notices})
}

// Bypass undoes Allow, for work that outlasts the start of its request or must
// see what another request wrote meanwhile.
func Bypass(ctx context.Context) context.Context {
	return context.WithValue(ctx, trustKey{}, nil)
}

// Renew makes the next use of a cache catch up again, if caches are allowed.
func Renew(ctx context.Context) context.Context {
	if t, allowed := ctx.Value(trustKey{}).(*trust); allowed {
		return Allow(ctx, t.notices)
	}
	return ctx
}

// CatchUp catches up on notices, unless the request has done so, and reports whether it could.
func CatchUp(ctx context.Context, notices Notices) bool {
	if _, allowed := ctx.Value(trustKey{}).(*trust); allowed {
		return trusted(ctx) != nil
	}
	return notices.CatchUp(ctx)
}

// trusted returns nil unless the request may use caches.
func trusted(ctx context.Context) *trust {
	t, allowed := ctx.Value(trustKey{}).(*trust)
	if !allowed {
		return nil
	}
	t.once.Do(func() {
		t.granted = t.notices.CatchUp(ctx)
		t.at, t.lifetime = time.Now(), t.notices.Lifetime()
	})
	if !t.granted {
		return nil
	}
	return t
}

type guardKey struct{}

// Guard returns a context under which a value that is not cached is looked up only if guard returns nil.
func Guard(ctx context.Context, guard func() error) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func checkGuard(ctx context.Context) error {
	if guard, isSet := ctx.Value(guardKey{}).(func() error); isSet {
		return guard()
	}
	return nil
}
