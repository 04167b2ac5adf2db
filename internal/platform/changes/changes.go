// Package changes tells caches and listeners of changes: within one process,
// or between instances through Redis.
package changes

import (
	"context"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// Bus carries changes.
type Bus interface {
	// Publish returns once this instance's listeners have the change and, if it
	// could be sent, other instances will get it when they next catch up.
	Publish(ctx context.Context, change blog.Change)
	// CatchUp delivers every change published before the call, and reports whether it could.
	CatchUp(ctx context.Context) bool
	// Listen adds a listener, which must not block.
	Listen(listener func(blog.Change))
}

type listeners struct {
	mu  sync.RWMutex
	all []func(blog.Change)
}

// Listen implements Bus.
func (l *listeners) Listen(listener func(blog.Change)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, listener)
}

func (l *listeners) deliver(change blog.Change) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, listener := range l.all {
		listener(change)
	}
}

// Memory is the Bus of a lone process. The zero value is ready to use.
type Memory struct{ listeners }

// Publish implements Bus.
func (m *Memory) Publish(_ context.Context, change blog.Change) { m.deliver(change) }

// CatchUp implements Bus.
func (*Memory) CatchUp(context.Context) bool { return true }
