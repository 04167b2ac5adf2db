package feed_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// pausable stops a process's beats, as a pause of the whole process would.
type pausable struct {
	changes.RollStore
	paused sync.RWMutex
}

func (p *pausable) Put(ctx context.Context, entry blog.RollEntry, lifetime time.Duration) error {
	p.paused.RLock()
	defer p.paused.RUnlock()
	return p.RollStore.Put(ctx, entry, lifetime)
}

// process is an instance or a command, on the roll.
type process struct {
	*apptest.Site
	roll  *pausable
	link  *testenv.Link
	leave func()
}

// pause may be undone more than once.
func (p *process) pause(t *testing.T) (resume func()) {
	p.roll.paused.Lock()
	resume = sync.OnceFunc(p.roll.paused.Unlock)
	t.Cleanup(resume)
	return resume
}

// isCaching reports whether a reader's feed comes from the cache.
func (p *process) isCaching(reader *testenv.Client) bool {
	hits := func() int { return p.CacheMetric("subscriptions", "hits_total") }
	before := hits()
	for range 2 {
		reader.At(p.URL).Get("/feed?images=links").Want(http.StatusOK)
	}
	return hits() > before
}

// world is processes on one keyspace, and their users.
type world struct {
	t        *testing.T
	store    *cassandra.Store
	beat     time.Duration
	readers  []*apptest.Site
	subjects []*subject

	mu      sync.Mutex
	writers []*apptest.Site
	faults  []string
}

func newWorld(t *testing.T, beat time.Duration) *world {
	return &world{t: t, store: testenv.OpenCassandra(t, testenv.Keyspace(t)), beat: beat}
}

// start starts a process whose clock is off by skew. It reaches redis, if it has one, by a link of its own.
func (w *world) start(redis *testenv.Redis, skew time.Duration, config changes.RollConfig) *process {
	p, backends := &process{roll: &pausable{RollStore: w.store.Roll(func() {})}}, apptest.Alone(lateStore{w.store})
	if redis != nil {
		p.link = testenv.NewLink(w.t, redis.Address)
		config.Redis = changes.NewRedis(testenv.ConnectRedis(w.t, "redis://"+p.link.Address))
		w.t.Cleanup(config.Redis.Close)
	}
	options := app.Options{Now: func() time.Time { return time.Now().Add(skew) }}
	if config.Caches {
		options.CacheBytes, options.ImageCacheBytes = apptest.CacheBytes, apptest.CacheBytes
	}
	config.Store, config.Beat, config.Now, config.Log = p.roll, w.beat, options.Now, testenv.Discard
	roll, err := changes.NewRoll(w.t.Context(), config)
	testenv.Check(w.t, err)
	backends.Notices, p.leave = roll, sync.OnceFunc(roll.Close)
	w.t.Cleanup(p.leave)
	p.Site = apptest.Serve(w.t, backends, options)
	return p
}

var instance, command = changes.RollConfig{Caches: true}, changes.RollConfig{}

// populate makes the users, who read through sites and, to begin with, write through them.
func (w *world) populate(sites ...*apptest.Site) {
	w.readers, w.writers = sites, sites
	for i := range 3 {
		client := sites[0].SignUp(fmt.Sprint("user", i))
		w.subjects = append(w.subjects, &subject{client: client, random: rand.New(rand.NewPCG(1, uint64(i))), history: []state{{}}})
	}
}

func (w *world) writeThrough(processes ...*process) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writers = nil
	for _, p := range processes {
		w.writers = append(w.writers, p.Site)
	}
}

func (w *world) writer(random *rand.Rand) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writers[random.IntN(len(w.writers))].URL
}

func (w *world) note(faults ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, faults...)
}

// churn makes changes and reads from before an event until some time after it. Then it revokes a token.
func (w *world) churn(event func()) {
	var made atomic.Int64
	ctx, stop := context.WithCancel(w.t.Context())
	var users sync.WaitGroup
	defer users.Wait()
	defer stop()
	for _, s := range w.subjects {
		users.Go(func() {
			for ; ctx.Err() == nil; made.Add(1) {
				s.change(w.t, w.writer(s.random))
				for _, reader := range w.readers {
					w.note(s.read(reader.URL)...)
				}
			}
		})
		for _, reader := range w.readers {
			users.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
					w.note(s.read(reader.URL)...)
				}
			})
		}
	}
	await := func(more int64) {
		target := made.Load() + more
		testenv.Eventually(w.t, "changes", func() bool { return made.Load() >= target || w.t.Failed() })
	}
	await(6)
	event()
	await(30)
	stop()
	users.Wait()

	session := w.readers[0].SignIn("user0")
	statuses := func() (all []int) {
		for _, reader := range w.readers {
			all = append(all, session.At(reader.URL).Get("/feed?images=links").Status)
		}
		return all
	}
	statuses()
	session.At(w.writer(w.subjects[0].random)).Do("POST", "/logout").Want(http.StatusNoContent)
	if slices.Contains(statuses(), http.StatusOK) {
		w.note("a revoked token still works")
	}
}

func TestInstancesAreNeverStale(t *testing.T) {
	t.Parallel()
	w, redis := newWorld(t, 250*time.Millisecond), testenv.StartRedis(t)
	one, other := w.start(redis, -time.Hour, instance), w.start(redis, time.Hour, instance)
	w.populate(one.Site, other.Site)

	join := func(redis *testenv.Redis, config changes.RollConfig) (mend func()) {
		newcomer := w.start(redis, -2*time.Hour, config)
		w.writeThrough(one, newcomer)
		return newcomer.leave
	}
	for _, fault := range []struct {
		name string
		harm func() (mend func())
	}{
		{"all well", func() func() { return func() {} }},
		{"Redis flushed", func() func() { redis.Do("FLUSHALL"); return func() {} }},
		{"Redis stopped", func() func() { redis.Kill(); return func() { redis.Start() } }},
		{"an instance cut off", func() func() { other.link.SetCut(true); return func() { other.link.SetCut(false) } }},
		{"an instance cut off silently", other.link.Silence},
		{"a reader paused past its lease, while the writer is cut off", func() func() {
			w.writeThrough(one)
			resume := other.pause(t)
			one.link.SetCut(true)
			return func() { resume(); one.link.SetCut(false) }
		}},
		{"an instance joins", func() func() { return join(redis, instance) }},
		{"an instance joins on another Redis", func() func() { return join(testenv.StartRedis(t), instance) }},
		{"a command without Redis", func() func() { return join(nil, command) }},
		{"a writer killed after it has announced", func() func() { w.killWriter(redis, "bystander", ""); return func() {} }},
		{"a writer killed after it has written", func() func() { w.killWriter(redis, "bystander", "")(); return func() {} }},
		// It comes last, since caching would resume only after a long pause.
		{"Redis full", func() func() { redis.Fill(); return func() {} }},
	} {
		// Freshness would prove nothing if the caches were not in use.
		for _, p := range []*process{one, other} {
			testenv.Eventually(t, "caching before "+fault.name, func() bool { return p.isCaching(w.subjects[0].client) })
		}
		w.writeThrough(one, other)
		var mend func()
		w.churn(func() { mend = fault.harm() })
		if mend(); len(w.faults) > 0 {
			t.Fatalf("%s: %d stale reads, such as: %s", fault.name, len(w.faults), w.faults[0])
		}
	}
}

func TestModelCatchesWhatIsBroken(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 2*time.Second)
	options := app.Options{CacheBytes: apptest.CacheBytes}
	w.populate(apptest.Serve(t, apptest.Alone(w.store), options), apptest.Serve(t, apptest.Alone(w.store), options))
	if w.churn(func() {}); len(w.faults) < 2 || !slices.Contains(w.faults, "a revoked token still works") {
		t.Errorf("without notices, the checks found only %v", w.faults)
	}
}
