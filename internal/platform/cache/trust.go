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
}

type trustKey struct{}

type trust struct {
	notices Notices
	once    sync.Once
	granted bool
	at      time.Time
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

func trusted(ctx context.Context) (at time.Time, granted bool) {
	t, allowed := ctx.Value(trustKey{}).(*trust)
	if !allowed {
		return at, false
	}
	t.once.Do(func() {
		t.granted = t.notices.CatchUp(ctx)
		t.at = time.Now()
	})
	return t.at, t.granted
}
