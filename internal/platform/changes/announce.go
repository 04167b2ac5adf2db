package changes

import (
	"context"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Past maxDoubts, one announcement that anything may change stands for the rest.
const maxDoubts = 1000

// ownWrites are those of a process that may yet land. It claims a shared bus only while all of them are
// announced there. So if it dies on that bus, the others need doubt no more than what they name.
type ownWrites struct {
	board board
	// mu is also held while the process chooses its bus.
	mu  sync.Mutex
	all map[string]ownWrite
}

type ownWrite struct {
	announcement
	// bus is where it is announced.
	bus string
	// hasFailed means that it has ended, with an outcome that is not known.
	hasFailed bool
}

func (o *ownWrites) count() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.all)
}

func (o *ownWrites) remove(name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.all, name)
	o.board.remove(name)
}

func (o *ownWrites) markFailed(name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if write, found := o.all[name]; found {
		write.hasFailed = true
		o.all[name] = write
	}
}

func (r *Roll) begin(ctx context.Context, wanted announcement) (announcement, error) {
	if err := r.join(ctx); err != nil {
		return wanted, err
	}
	for {
		if claim := r.claim.Load(); r.holds(claim) {
			if made, ok := r.announce(ctx, wanted, claim.bus); ok {
				return made, nil
			}
		}
		if err := r.beatAfter(ctx, time.Now()); err != nil {
			return wanted, err
		}
	}
}

// announce reports false unless the announcement is on the bus that the process claims.
func (r *Roll) announce(ctx context.Context, a announcement, bus string) (announcement, bool) {
	if bus != r.process {
		var sentOn string
		if r.config.Redis != nil {
			a, sentOn = r.config.Redis.announce(ctx, a)
		}
		if sentOn != bus {
			r.unheardAt.Store(new(time.Now()))
			return a, false
		}
	}
	r.own.mu.Lock()
	defer r.own.mu.Unlock()
	if claim := r.claim.Load(); claim == nil || claim.bus != bus {
		return a, false
	}
	if bus == r.process {
		a = r.own.board.issue(a)
	} else {
		r.own.board.add(a)
	}
	r.own.all[a.name] = ownWrite{announcement: a, bus: bus}
	return a, true
}

// moveWrites announces the process's writes on a bus, and reports whether all are there. The caller holds their lock.
func (r *Roll) moveWrites(ctx context.Context, bus string) bool {
	for name, write := range r.own.all {
		if write.bus == bus {
			continue
		}
		if write.bus = r.config.Redis.renew(ctx, write.announcement); write.bus != bus {
			return false
		}
		r.own.all[name] = write
	}
	return true
}

func (r *Roll) end(ctx context.Context, a announcement, made []blog.Change, mayLand bool) error {
	if mayLand && r.own.count() > maxDoubts {
		if _, err := r.begin(ctx, announcement{name: r.process, changes: []blog.Change{{Kind: blog.AnythingChanged}}}); err == nil {
			r.own.markFailed(r.process)
			mayLand = false
		}
	}
	ending := message{Changes: made}
	if mayLand {
		r.own.markFailed(a.name)
	} else {
		ending.Ends = a.name
	}
	r.deliver(made...)
	if !mayLand {
		r.own.remove(a.name)
	}
	return r.send(ctx, ending)
}

// repeatOverdue invalidates what the announcements name that have had no notice. Each process does so for itself.
func (r *Roll) repeatOverdue(ctx context.Context) {
	due, expired := r.own.board.overdue(r.config.Beat)
	for _, name := range expired {
		r.own.remove(name)
	}
	for _, a := range due {
		r.renewIfRunning(ctx, a.name)
	}
	if redis := r.config.Redis; redis != nil {
		heard, expired := redis.board.overdue(r.config.Beat)
		redis.forget(ctx, expired)
		due = append(due, heard...)
	}
	for _, a := range due {
		for _, change := range a.changes {
			r.deliver(asInvalidation(change)...)
		}
	}
}

// renewIfRunning keeps the announcement of a long write, such as a restore, from expiring.
func (r *Roll) renewIfRunning(ctx context.Context, name string) {
	r.own.mu.Lock()
	defer r.own.mu.Unlock()
	write, found := r.own.all[name]
	if !found || write.hasFailed {
		return
	}
	if r.own.board.add(write.announcement); write.bus != r.process {
		r.config.Redis.renew(ctx, write.announcement)
	}
}

// asInvalidation is a change that tells nobody of anything new, and adds to nobody's storage.
func asInvalidation(change blog.Change) []blog.Change {
	if change.Kind == blog.Notified {
		return nil
	}
	if change.Bytes = 0; change.Kind == blog.PostAdded {
		change.Kind = blog.PostChanged
	}
	return []blog.Change{change}
}

func (r *Roll) announced() *board {
	lease := r.heldLease()
	switch {
	case lease == nil:
		return nil
	case lease.bus == r.process:
		return &r.own.board
	}
	return &r.config.Redis.board
}
