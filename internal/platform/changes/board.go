package changes

import (
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// announcement says that a write has begun. It is open until the notice that follows the write.
type announcement struct {
	name    string
	changes []blog.Change
	// at is the time in the id of what the write adds to a list that is polled, in Unix microseconds, or else 0.
	at int64
}

// board is the open announcements that a process knows of. The zero value is empty.
type board struct {
	mu   sync.RWMutex
	open map[string]*pinned
	// dated has those that have an at, and that may still hold up a poll.
	dated map[string]announcement
	// last is the at that was given out last.
	last int64
}

type pinned struct {
	announcement
	// seen is when it was first announced, renewed when it last was, and repeated when it was last overdue.
	seen, renewed, repeated time.Time
}

// issue adds an announcement, with an at that is later than any before it.
func (b *board) issue(a announcement) announcement {
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.at != 0 {
		a.at = max(a.at, b.last+1)
	}
	b.pin(a)
	return a
}

// add adds or renews an announcement.
func (b *board) add(a announcement) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pin(a)
}

func (b *board) pin(a announcement) {
	if b.open == nil {
		b.open, b.dated = map[string]*pinned{}, map[string]announcement{}
	}
	now := time.Now()
	if known := b.open[a.name]; known != nil && known.at == a.at {
		known.renewed = now
		return
	}
	b.open[a.name] = &pinned{announcement: a, seen: now, renewed: now, repeated: now}
	if a.at != 0 {
		b.dated[a.name], b.last = a, a.at
	}
}

func (b *board) remove(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.open, name)
	delete(b.dated, name)
}

// reset replaces all that the board has.
func (b *board) reset(open []announcement, last int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open, b.dated = nil, nil
	for _, a := range open {
		b.pin(a)
	}
	b.last = last
}

// horizon returns a time such that all that has an earlier id is written, even what is yet to be announced.
func (b *board) horizon() time.Time {
	b.mu.RLock()
	defer b.mu.RUnlock()
	earliest := b.last + 1
	for _, a := range b.dated {
		earliest = min(earliest, a.at)
	}
	return time.UnixMicro(earliest)
}

// earliest returns the first time between two at which something is being added to a list.
func (b *board) earliest(from, to time.Time, concerns func(blog.Change) bool) (first time.Time, found bool) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, a := range b.dated {
		if at := time.UnixMicro(a.at); at.After(from) && !at.After(to) && concerns(a.changes[0]) {
			to, found = at, true
		}
	}
	return to, found
}

const (
	// A write that has had no notice may land at any moment. What it names is invalidated at each
	// beat while polls wait for it, and then every repeatBeats, for as long as a stopped process is remembered.
	eagerBeats  = 12
	repeatBeats = 30
)

// overdue returns the announcements whose changes are to be repeated, and drops and names those that have expired.
func (b *board) overdue(beat time.Duration) (due []announcement, expired []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for name, p := range b.open {
		pause := repeatBeats * beat
		if time.Since(p.seen) < eagerBeats*beat {
			pause = beat / 2
		}
		if time.Since(p.seen) > 2*blog.SettlingTime {
			delete(b.dated, name)
		}
		if time.Since(p.repeated) >= pause {
			due, p.repeated = append(due, p.announcement), time.Now()
		}
		if time.Since(p.renewed) > memoryBeats*beat {
			expired = append(expired, name)
			delete(b.open, name)
			delete(b.dated, name)
		}
	}
	return due, expired
}
