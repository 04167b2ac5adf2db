package changes

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

func (r *Roll) keepBeating(ctx context.Context) {
	if r.joined.Load() {
		_ = r.beatAfter(ctx, time.Now()) // A failure is logged, and lets the lease run out.
	}
}

// beatAfter returns the outcome of a beat that began after wanted. Those who wait together share one.
func (r *Roll) beatAfter(ctx context.Context, wanted time.Time) error {
	r.beating.Lock()
	defer r.beating.Unlock()
	if r.beganAt.After(wanted) {
		return r.failure
	}
	r.beganAt = time.Now()
	err := r.beat(ctx)
	if err != nil && r.failure == nil && ctx.Err() == nil {
		r.config.Log.Warn("could not keep the roll; reads bypass the cache until the database is back", "error", err)
	}
	r.failure = err
	return err
}

// beat writes before it reads. So of any two processes, at least one sees the other's entry.
func (r *Roll) beat(ctx context.Context) error {
	last, wasOwn := r.claim.Load(), r.entry.Bus == r.process
	r.own.mu.Lock()
	bus, connected := r.chooseBus(ctx)
	if bus != r.entry.Bus {
		// The others may act on the new entry at once, even if this process never learns that it was written.
		r.lease.Store(nil)
		r.claim.Store(nil)
	}
	r.own.mu.Unlock()
	// Nobody else caches beside a process on its own bus, so leaving that needs no new wait.
	keepsKnown := bus == r.entry.Bus || wasOwn
	r.entry.Bus, r.entry.Connected, r.entry.Beat = bus, connected, max(r.entry.Beat+1, r.config.Now().UnixMicro())
	if err := r.config.Store.Put(ctx, r.entry, r.beats(memoryBeats)); err != nil {
		return err
	}
	writtenAt, unbroken := time.Now(), keepsKnown && r.holds(last)
	entries, err := r.config.Store.Entries(ctx)
	if err != nil {
		return err
	}
	r.peers.update(r.process, entries, writtenAt.Add(-r.beats(silenceBeats)))

	next := &claim{bus: bus, renewedAt: r.beganAt}
	switch {
	case !r.peers.has(func(p peer) bool { return p.live && p.Caches && p.Bus != bus }):
		// No other process holds a lease that this one's changes could escape.
	case unbroken:
		next.knownAt = last.knownAt
	default:
		next.knownAt = writtenAt.Add(r.beats(leaseBeats) + r.config.Beat/10)
	}
	r.claim.Store(next)
	r.strayed.Store(!r.lasts(r.connectedAt, outageBeats) && r.peers.bus() != "")
	if r.config.Caches {
		r.renewLease()
	}
	return nil
}

// chooseBus returns the bus to claim, and whether Redis can be reached.
func (r *Roll) chooseBus(ctx context.Context) (bus string, connected bool) {
	quietFor := time.Since(*r.unheardAt.Load())
	if r.config.Redis != nil {
		bus = r.config.Redis.bus()
	}
	if bus != "" {
		r.connectedAt = time.Now()
		// The pause lets those who wait on the claim finish.
		if quietFor > r.beats(leaseBeats+1) && r.moveWrites(ctx, bus) {
			return bus, true
		}
		return r.process, true
	}
	// A process that makes no changes need not keep the others from caching.
	if bus = r.peers.bus(); bus != "" && quietFor > r.beats(outageBeats) && len(r.own.all) == 0 {
		return bus, false
	}
	return r.process, false
}

// renewLease takes a lease if this process hears every other. Unless that continues the
// last one, something may have been missed.
func (r *Roll) renewLease() {
	bus, last := r.entry.Bus, r.lease.Load()
	hearsAll := (r.entry.Connected || bus == r.process) && !r.peers.has(func(p peer) bool { return p.live && p.Bus != bus })
	if !hearsAll {
		if r.lease.Store(nil); last != nil {
			r.config.Log.Warn("this instance and another process do not share a Redis that both reach; reads bypass the cache meanwhile")
		}
		return
	}
	if last == nil || !r.lasts(last.from, leaseBeats) {
		r.lease.Store(nil)
		r.deliver(blog.Change{Kind: blog.AnythingChanged})
	}
	isHeard := !r.peers.has(func(p peer) bool { return p.live && p.Caches && !p.Connected })
	r.lease.Store(&lease{bus: bus, from: r.beganAt, lifetime: r.lifetimeOn(bus), isHeard: isHeard})
}

// lifetimeOn allows for the writes of a process that stopped on another bus. They grow less likely to
// land, so an entry lasts as long as that has been silent, and is refreshed some five times in ten minutes.
func (r *Roll) lifetimeOn(bus string) time.Duration {
	if r.config.Store.IsPartial() {
		return BriefLifetime
	}
	lifetime := LongLifetime
	for _, p := range r.peers {
		if p.Bus != bus {
			lifetime = min(lifetime, max(BriefLifetime, time.Since(p.seenAt)))
		}
	}
	return lifetime
}

// peer is another process, as this one has seen it.
type peer struct {
	blog.RollEntry
	// seenAt is when this Beat was first read. No time is compared with another machine's.
	seenAt time.Time
	live   bool
}

type peers map[string]peer

// update takes in a reading of the roll. A process has stopped if it has been
// silent since before deadline, which must precede the reading.
func (ps *peers) update(self string, entries []blog.RollEntry, deadline time.Time) {
	next := make(peers, len(entries))
	for _, entry := range entries {
		last, known := (*ps)[entry.Process]
		switch {
		case entry.Process == self:
		case !known || last.Beat != entry.Beat:
			next[entry.Process] = peer{RollEntry: entry, seenAt: time.Now(), live: true}
		default:
			next[entry.Process] = peer{RollEntry: entry, seenAt: last.seenAt, live: last.seenAt.After(deadline)}
		}
	}
	*ps = next
}

func (ps peers) has(such func(peer) bool) bool {
	for _, p := range ps {
		if such(p) {
			return true
		}
	}
	return false
}

// bus returns one through which some live process could cache, or "".
func (ps peers) bus() (name string) {
	for _, p := range ps {
		if p.live && p.Caches && p.Connected && p.Bus != p.Process {
			name = max(name, p.Bus)
		}
	}
	return name
}
