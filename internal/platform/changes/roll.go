package changes

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// RollStore keeps a roll where every writer must be able to reach it: in the database.
type RollStore interface {
	// Put and Remove lose to any call for the same process with a higher Beat.
	Put(ctx context.Context, entry blog.RollEntry, lifetime time.Duration) error
	Remove(ctx context.Context, entry blog.RollEntry) error
	// Entries reflects every Put and Remove that has succeeded.
	Entries(ctx context.Context) ([]blog.RollEntry, error)
	// IsPartial reports whether some writers keep another roll.
	IsPartial() bool
}

// RollConfig is what a Roll needs.
type RollConfig struct {
	Store RollStore
	// Redis is nil if the process has none.
	Redis *Redis
	// Caches is true for a server, whose caches and polls rest on hearing all the others.
	// Any other process joins the roll at its first write.
	Caches bool
	Log    *slog.Logger

	// Beat is a second unless set, and must be the same in every process. All other times are multiples of it.
	Beat time.Duration
	// Now is time.Now unless set. It only numbers the beats, so clocks need not agree.
	Now func() time.Time
}

// Times, in beats.
const (
	// A process trusts its caches for leaseBeats from the start of its last good beat.
	leaseBeats = 3
	// An entry that has not changed for silenceBeats belongs to a process that has stopped.
	silenceBeats = 10
	// An entry outlives its process by so long, during which its last writes may land.
	memoryBeats = 600
	// After so long without Redis, a process gives way to those that have it.
	outageBeats = 60
)

// Roll is the Bus on Cassandra. It sends notices through Redis, if there is one,
// and uses the database to learn when that is not enough. docs/architecture.md explains it.
//
// At each beat a process writes its entry, which names the bus that all its changes
// go out on, and then reads all the entries. It trusts its caches for a lease only if
// they all name its own bus. So a writer whose notice did not go out names a bus that
// nobody else has, and lets the others' leases run out before it answers.
type Roll struct {
	*listeners
	config  RollConfig
	process string

	// lease is nil while the caches are not trusted.
	lease atomic.Pointer[lease]
	claim atomic.Pointer[claim]
	// unheardAt is when a notice last failed to go out on the claimed bus.
	unheardAt atomic.Pointer[time.Time]
	strayed   atomic.Bool
	own       ownWrites

	// beating is held during a beat, and guards the fields below.
	beating sync.Mutex
	entry   blog.RollEntry
	peers   peers
	// connectedAt is when Redis last answered, or else when the process started.
	connectedAt time.Time
	// failure is the outcome of the last beat, which began at beganAt.
	failure error
	beganAt time.Time

	joined     atomic.Bool
	stop       context.CancelFunc
	background sync.WaitGroup
}

// lease is permission to use the caches, while notices come by bus.
type lease struct {
	bus  string
	from time.Time
	// lifetime is less than LongLifetime while a write may land that was not announced.
	lifetime time.Duration
	// isHeard means that every other server reaches the bus.
	isHeard bool
}

// claim is what the others have been told.
type claim struct {
	bus string
	// renewedAt is when the last good write of the entry began.
	renewedAt time.Time
	// By knownAt every lease that was taken without knowing of the claim has run out.
	knownAt time.Time
}

// NewRoll starts the beats, and makes the first at once if the process caches. The Roll must be closed.
func NewRoll(ctx context.Context, config RollConfig) (*Roll, error) {
	if config.Beat == 0 {
		config.Beat = time.Second
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	r := &Roll{listeners: &listeners{}, config: config, process: rand.Text(), connectedAt: time.Now()}
	r.entry = blog.RollEntry{Process: r.process, Caches: config.Caches}
	r.unheardAt.Store(&time.Time{})
	r.own.all = map[string]ownWrite{}
	if config.Redis != nil {
		r.listeners = &config.Redis.listeners
	}
	if config.Caches {
		if err := r.join(ctx); err != nil {
			return nil, err
		}
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.background.Go(func() { every(ctx, r.beats(1), r.keepBeating) })
	r.background.Go(func() { every(ctx, r.beats(1), r.repeatOverdue) })
	return r, nil
}

func every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			work(ctx)
		}
	}
}

func (r *Roll) beats(count int) time.Duration { return time.Duration(count) * r.config.Beat }

// lasts reports whether fewer than count beats have passed since from. It asks both
// clocks, since the monotonic one stands still while a machine is suspended.
func (r *Roll) lasts(from time.Time, count int) bool {
	now := time.Now()
	return max(now.Sub(from), now.Round(0).Sub(from.Round(0))) < r.beats(count)
}

// Close takes the process off the roll. If a write of its may still land, the entry stays to warn the others.
func (r *Roll) Close() {
	r.stop()
	r.background.Wait()
	r.beating.Lock()
	defer r.beating.Unlock()
	r.lease.Store(nil)
	r.claim.Store(nil)
	if r.entry.Beat == 0 || r.own.count() > 0 {
		return
	}
	r.entry.Beat++
	if err := r.config.Store.Remove(context.Background(), r.entry); err != nil {
		r.config.Log.Warn("could not leave the roll; other instances may cache less for ten minutes", "error", err)
	}
}

func (r *Roll) join(ctx context.Context) error {
	if r.joined.Load() {
		return nil
	}
	if r.config.Redis != nil {
		r.config.Redis.CatchUp(ctx) // to learn the name of the bus
	}
	err := r.beatAfter(ctx, time.Now())
	if err == nil {
		r.joined.Store(true)
	}
	return err
}

// Publish implements Bus.
func (r *Roll) Publish(ctx context.Context, change blog.Change) error {
	r.deliver(change)
	return r.send(ctx, message{Changes: []blog.Change{change}})
}

// send returns once no other instance can use a cache that has not had the message.
func (r *Roll) send(ctx context.Context, m message) error {
	var sentOn string
	if r.config.Redis != nil {
		_, sentOn = r.config.Redis.send(ctx, m)
	}
	for {
		now, claim := time.Now(), r.claim.Load()
		isUntrue := claim != nil && claim.bus != sentOn && claim.bus != r.process
		if sentOn == "" || isUntrue {
			r.unheardAt.Store(&now)
		}
		if isUntrue || !r.holds(claim) {
			if err := r.beatAfter(ctx, time.Now()); err != nil {
				return err
			}
			continue
		}
		if !now.Before(claim.knownAt) {
			return nil
		}
		time.Sleep(claim.knownAt.Sub(now))
	}
}

// holds reports whether no other process can yet have taken this one for stopped.
// It leaves a beat to spare, for clocks that run at different rates.
func (r *Roll) holds(c *claim) bool { return c != nil && r.lasts(c.renewedAt, silenceBeats-1) }

// CatchUp implements Bus.
func (r *Roll) CatchUp(ctx context.Context) bool {
	lease := r.heldLease()
	if lease == nil {
		return false
	}
	return lease.bus == r.process || r.config.Redis.CatchUp(ctx) && r.config.Redis.bus() == lease.bus
}

// heldLease returns nil if the lease has run out.
func (r *Roll) heldLease() *lease {
	if lease := r.lease.Load(); lease != nil && r.lasts(lease.from, leaseBeats) {
		return lease
	}
	return nil
}

// Lifetime implements Bus.
func (r *Roll) Lifetime() time.Duration {
	if lease := r.lease.Load(); lease != nil {
		return lease.lifetime
	}
	return BriefLifetime
}

// IsHeard implements Bus.
func (r *Roll) IsHeard() bool {
	lease := r.heldLease()
	return lease != nil && lease.isHeard
}

// Ready fails while this process has long been without the Redis that other instances
// reach, since each of its writes then keeps them from caching.
func (r *Roll) Ready() error {
	if r.strayed.Load() {
		return blog.Errorf(blog.Unavailable, "this instance cannot reach the Redis that the others use")
	}
	return nil
}
