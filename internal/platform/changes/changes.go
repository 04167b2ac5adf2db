// Package changes tells caches and listeners of changes: within one process,
// or between instances through Redis, with the database to vouch that none was lost.
package changes

import (
	"context"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// How long a cache may use an entry.
const (
	// LongLifetime bounds the harm of a change made behind the service's back.
	LongLifetime = time.Hour
	// BriefLifetime is for when the service's own changes may lack a notice.
	BriefLifetime = 30 * time.Second
)

// Bus carries changes.
type Bus interface {
	// Publish gives the change to this instance's listeners, and to the others'
	// when they next catch up. If it fails, the change must not be acknowledged.
	Publish(ctx context.Context, change blog.Change) error
	// CatchUp delivers every change published before the call, and reports whether it could.
	CatchUp(ctx context.Context) bool
	// Lifetime is how long a cache may use an entry that it fills now.
	Lifetime() time.Duration
	// Listen adds a listener, which must not block.
	Listen(listener func(blog.Change))
	// IsHeard reports whether, as far as is known, every instance hears what this process publishes.
	IsHeard() bool

	// begin announces a write, which must not be made if that fails. It may move its at on.
	begin(ctx context.Context, a announcement) (announcement, error)
	// end publishes what a write has changed, and closes its announcement unless it may still land.
	end(ctx context.Context, a announcement, made []blog.Change, mayLand bool) error
	// announced returns the open announcements of all who write, or nil if some may not be heard.
	announced() *board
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

func (l *listeners) deliver(changes ...blog.Change) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, change := range changes {
		for _, listener := range l.all {
			listener(change)
		}
	}
}

// Memory is the Bus of a lone process. The zero value is ready to use.
type Memory struct {
	listeners
	board board
}

// Publish implements Bus.
func (m *Memory) Publish(_ context.Context, change blog.Change) error {
	m.deliver(change)
	return nil
}

// Lifetime implements Bus.
func (*Memory) Lifetime() time.Duration { return LongLifetime }

// CatchUp implements Bus.
func (*Memory) CatchUp(context.Context) bool { return true }

// IsHeard implements Bus.
func (*Memory) IsHeard() bool { return true }

func (m *Memory) begin(_ context.Context, a announcement) (announcement, error) {
	return m.board.issue(a), nil
}

// end always closes the announcement, since no write to the embedded store lands late.
func (m *Memory) end(_ context.Context, a announcement, made []blog.Change, _ bool) error {
	m.deliver(made...)
	m.board.remove(a.name)
	return nil
}

func (m *Memory) announced() *board { return &m.board }
