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
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// lateStore holds back some answers after reading them, so that writes overtake cache fills.
type lateStore struct{ store.Store }

func dawdle() { time.Sleep(time.Duration(rand.IntN(4)/3*rand.IntN(30)) * time.Millisecond) }

func (l lateStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	defer dawdle()
	return l.Store.Posts(ctx, author, span)
}

func (l lateStore) Subscriptions(ctx context.Context, reader, after blog.Login, limit int) ([]blog.Login, error) {
	defer dawdle()
	return l.Store.Subscriptions(ctx, reader, after, limit)
}

// state is one user's feed in the model. They follow nobody, or themselves.
type state struct {
	subscribed bool
	captions   []string
}

// subject is a user who makes one change at a time, while others read their feed.
type subject struct {
	client *testenv.Client
	random *rand.Rand
	posts  []testenv.Post

	mu sync.Mutex
	// history has every state whose change has begun; acknowledged indexes the last that has ended.
	history      []state
	acknowledged int
}

func (s *subject) change(t *testing.T, instance string) {
	client, next := s.client.At(instance), s.history[len(s.history)-1]
	var send func() *testenv.Response
	switch action := s.random.IntN(6); {
	case action == 0 || !next.subscribed && action < 3:
		next.subscribed = !next.subscribed
		path := map[bool]string{true: "/subscribe", false: "/unsubscribe"}[next.subscribed]
		send = func() *testenv.Response { return client.Do("POST", path, "username", client.Login) }
	case len(s.posts) > s.random.IntN(6):
		oldest := s.posts[0]
		s.posts, next.captions = s.posts[1:], next.captions[1:]
		send = func() *testenv.Response { return client.Do("DELETE", oldest.Path()) }
	default:
		caption := fmt.Sprint(len(s.history))
		next.captions = slices.Concat(next.captions, []string{caption})
		send = func() *testenv.Response {
			answer := client.Upload(testenv.Picture(0), "caption", caption)
			s.posts = append(s.posts, answer.Post())
			return answer
		}
	}
	s.mu.Lock()
	s.history = append(s.history, next)
	s.mu.Unlock()
	if answer := send(); answer.Status/100 != 2 {
		t.Errorf("a change failed: %d %s", answer.Status, answer.Body)
	}
	s.mu.Lock()
	s.acknowledged++
	s.mu.Unlock()
}

// read returns what is wrong with the feed, given the states that it could rightly show.
func (s *subject) read(instance string) (faults []string) {
	s.mu.Lock()
	from := s.acknowledged
	s.mu.Unlock()
	var shown []string
	for _, post := range s.client.At(instance).Get("/feed?images=links").Posts() {
		shown = append(shown, post.Caption)
	}
	s.mu.Lock()
	possible := s.history[from:]
	s.mu.Unlock()

	ever := func(holds func(state) bool) bool { return slices.ContainsFunc(possible, holds) }
	for _, caption := range possible[0].captions {
		if !slices.Contains(shown, caption) && !ever(func(s state) bool { return !s.subscribed || !slices.Contains(s.captions, caption) }) {
			faults = append(faults, fmt.Sprintf("%s's feed lacks post %s", s.client.Login, caption))
		}
	}
	for _, caption := range shown {
		if !ever(func(s state) bool { return s.subscribed }) || !ever(func(s state) bool { return slices.Contains(s.captions, caption) }) {
			faults = append(faults, fmt.Sprintf("%s's feed still shows post %s", s.client.Login, caption))
		}
	}
	return faults
}

// pair is two caching instances on one keyspace, and their users.
type pair struct {
	t         *testing.T
	instances [2]*apptest.Site
	subjects  []*subject

	mu     sync.Mutex
	faults []string
}

func newPair(t *testing.T, backends func(instance int, s store.Store) app.Backends) *pair {
	p, keyspace := &pair{t: t}, testenv.Keyspace(t)
	for i := range p.instances {
		p.instances[i] = apptest.Serve(t, backends(i, lateStore{testenv.OpenCassandra(t, keyspace)}), app.Options{CacheBytes: apptest.CacheBytes})
	}
	for i := range 3 {
		client := p.instances[0].SignUp(fmt.Sprint("user", i))
		p.subjects = append(p.subjects, &subject{client: client, random: rand.New(rand.NewPCG(1, uint64(i))), history: []state{{}}})
	}
	return p
}

func (p *pair) note(faults ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = append(p.faults, faults...)
}

// churn makes changes through the first writers instances, and reads through
// both, from before an event until some time after it. Then it revokes a token.
func (p *pair) churn(writers int, event func()) {
	var changes atomic.Int64
	ctx, stop := context.WithCancel(p.t.Context())
	var users sync.WaitGroup
	defer users.Wait()
	defer stop()
	for _, s := range p.subjects {
		users.Go(func() {
			for ; ctx.Err() == nil; changes.Add(1) {
				s.change(p.t, p.instances[s.random.IntN(writers)].URL)
				p.note(s.read(p.instances[0].URL)...)
				p.note(s.read(p.instances[1].URL)...)
			}
		})
		for _, instance := range p.instances {
			users.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
					p.note(s.read(instance.URL)...)
				}
			})
		}
	}
	await := func(more int64) {
		target := changes.Load() + more
		testenv.Eventually(p.t, "changes", func() bool { return changes.Load() >= target || p.t.Failed() })
	}
	await(10)
	event()
	await(60)
	stop()
	users.Wait()

	session := p.instances[0].SignIn("user0")
	elsewhere := session.At(p.instances[1].URL)
	elsewhere.Get("/feed").Want(http.StatusOK)
	session.Do("POST", "/logout").Want(http.StatusNoContent)
	if session.Get("/feed").Status != http.StatusUnauthorized || elsewhere.Get("/feed").Status != http.StatusUnauthorized {
		p.note("a revoked token still works")
	}
}

// throughLink returns a pair whose second instance reaches Redis by a link that can be cut.
func throughLink(t *testing.T) (*pair, *testenv.Redis, *testenv.Link) {
	redis := testenv.StartRedis(t)
	link := testenv.NewLink(t, redis.Address)
	return newPair(t, func(instance int, s store.Store) app.Backends {
		return apptest.WithRedis(t, s, []string{redis.URL, "redis://" + link.Address}[instance])
	}), redis, link
}

func TestTwoInstancesAreNeverStale(t *testing.T) {
	t.Parallel()
	p, redis, link := throughLink(t)
	for _, phase := range []struct {
		name    string
		writers int
		event   func()
		caching bool
	}{
		{"all well", 2, func() {}, true},
		{"Redis flushed", 2, func() { redis.Do("FLUSHALL") }, true},
		{"Redis stopped", 2, redis.Kill, false},
		{"Redis restarted", 2, func() { redis.Start() }, true},
		// What is changed through the instance that is cut off is exempt: see the next test.
		{"one instance cut off", 1, func() { link.SetCut(true) }, false},
		{"the link mended", 1, func() { link.SetCut(false) }, true},
	} {
		p.churn(phase.writers, phase.event)
		if len(p.faults) > 0 {
			t.Fatalf("%s: %d stale reads, such as: %s", phase.name, len(p.faults), p.faults[0])
		}
		// Freshness would prove nothing if the cache were not in use.
		hits := func() uint64 { return p.instances[1].Feed.CacheUsage()["subscriptions"].Hits }
		before := hits()
		for range 2 {
			p.subjects[0].read(p.instances[1].URL)
		}
		if caching := hits() > before; caching != phase.caching {
			t.Errorf("%s: caching is %v", phase.name, caching)
		}
	}
}

func TestChangeWhoseNoticeWasLostShowsOnceEntriesExpire(t *testing.T) {
	t.Parallel()
	p, _, link := throughLink(t)
	reader := p.subjects[0].client
	reader.Subscribe(reader.Login)
	link.SetCut(true)
	reader.Get("/feed").Posts()
	expired := time.After(cache.Lifetime)
	reader.At(p.instances[1].URL).Publish("unannounced")
	t.Logf("within the exception, the other instance shows %q", reader.Get("/feed").Captions())
	<-expired
	if got := reader.Get("/feed").Captions(); got != "unannounced" {
		t.Errorf("after expiry the feed is %q", got)
	}
}

func TestModelCatchesInstancesWithoutNotices(t *testing.T) {
	t.Parallel()
	p := newPair(t, func(_ int, s store.Store) app.Backends { return apptest.Alone(s) })
	p.churn(2, func() {})
	if len(p.faults) < 2 || !slices.Contains(p.faults, "a revoked token still works") {
		t.Errorf("the checks found only %v", p.faults)
	}
}
