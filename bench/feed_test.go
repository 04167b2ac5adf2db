//go:build bench

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	rounds = flag.Int("rounds", 3, "how often each case is measured")
	spell  = flag.Duration("spell", 3*time.Second, "how long each measurement lasts")
)

const (
	firstPage = "/feed?images=links"
	// Limits that are checked on every request, and that the load does not reach.
	limits = "read=30000/1m post=30000/1m"
)

// scenario is one row of the report.
type scenario struct {
	name     string
	server   *instance
	requests [][]byte
	// rate is the arrival rate at which latency is measured.
	rate int

	answered  int
	took      time.Duration
	queries   float64
	latencies []time.Duration
}

func (s *scenario) load() load {
	return load{address: s.server.Address, requests: s.requests, connections: 64}
}

// saturate adds a spell at full load to the scenario's totals.
func (s *scenario) saturate(b *testing.B, length time.Duration) {
	before := s.server.queries()
	answered, took := s.load().saturate(b, length)
	s.answered, s.took, s.queries = s.answered+answered, s.took+took, s.queries+s.server.queries()-before
}

func (s *scenario) perSecond() float64 { return float64(s.answered) / s.took.Seconds() }

// measure runs the scenarios in turn, round after round, so that all meet the same noise.
func measure(b *testing.B, scenarios ...*scenario) {
	for _, s := range scenarios {
		s.load().saturate(b, *spell)
	}
	for range *rounds {
		for _, s := range scenarios {
			// Its entries expired while the others ran. keepUp measures expiry under steady load.
			s.load().saturate(b, *spell/2)
			s.saturate(b, *spell)
			s.latencies = append(s.latencies, s.load().pace(b, s.rate, time.Second)...)
		}
	}
	report(scenarios...)
}

func report(scenarios ...*scenario) {
	fmt.Println("\n| Case | Requests/s | Queries a request | At requests/s | p50 ms | p99 ms | Peak RSS MB |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, s := range scenarios {
		_, peak := s.server.RSS()
		fmt.Printf("| %s | %.0f | %.3f | %d | %.1f | %.1f | %.0f |\n", s.name, s.perSecond(), s.queries/float64(s.answered),
			s.rate, percentile(s.latencies, 50), percentile(s.latencies, 99), megabytes(peak))
	}
	fmt.Println()
}

func BenchmarkFeed(b *testing.B) {
	g := loadGraph(b, shape{users: 5000, posts: 100_000, readers: map[int]int{20: 200, 200: 500, 2000: 20}})
	plain := g.serve(b, "--feed-cache", "off", "--rate-limit", "off")
	cached, limited := g.serve(b, "--rate-limit", "off"), g.serve(b, "--rate-limit", limits)

	someone, pageFile := g.readers[200][0], filepath.Join(b.TempDir(), "page.json")
	page := plain.as(someone.token).Get(firstPage).Want(200).Body
	testenv.Check(b, os.WriteFile(pageFile, page, 0o600))
	push, limitedPush := g.serveBaseline(b, "--page", pageFile), g.serveBaseline(b, "--page", pageFile, "--rate-limit", limits)
	if !bytes.Equal(page, push.as(string(someone.login)).Get(firstPage).Body) || !bytes.Equal(page, cached.as(someone.token).Get(firstPage).Body) {
		b.Fatal("push, plain pull and the cache do not write the same page")
	}
	var pushed [][]byte
	for _, r := range g.readers[200] {
		pushed = append(pushed, get(firstPage, string(r.login)))
	}

	pull := &scenario{name: "Plain pull", server: plain, requests: g.requests(firstPage, 200), rate: 50}
	warm := &scenario{name: "Warm cache", server: cached, requests: pull.requests, rate: 1000}
	timeline := &scenario{name: "Push", server: push, requests: pushed, rate: 1000}
	ceiling := &scenario{name: "Constant page", server: push, requests: [][]byte{get("/constant", "")}, rate: 1000}
	warmLimited := &scenario{name: "Warm cache, limits on", server: limited, requests: pull.requests, rate: 1000}
	timelineLimited := &scenario{name: "Push, limits on", server: limitedPush, requests: pushed, rate: 1000}
	few := &scenario{name: "Warm cache, 20 followees", server: cached, requests: g.requests(firstPage, 20), rate: 1000}
	many := &scenario{name: "Warm cache, 2,000 followees", server: cached, requests: g.requests(firstPage, 2000), rate: 1000}
	inline := &scenario{name: "Warm cache, ten 40 KB images inline", server: cached, requests: g.requests("/feed", 200), rate: 50}
	pull.load().saturate(b, 10**spell) // Cassandra's JVM needs this long to compile its read path.
	measure(b, pull, warm, timeline, ceiling, warmLimited, timelineLimited, few, many, inline)

	steady, pushBeside := keepUp(b, warm, timeline)
	fmt.Printf("Warm over push: %.2f. With expiry: %.2f, which is %.0f%% of the ceiling and %.0f times plain pull.\n",
		warm.perSecond()/timeline.perSecond(), steady/pushBeside, 100*steady/ceiling.perSecond(), steady/pull.perSecond())
	fmt.Printf("Plain pull is 1/%.0f of push. A warm page at 2,000 followees costs %.1f times one at 200.\n",
		timeline.perSecond()/pull.perSecond(), warm.perSecond()/many.perSecond())
	fmt.Printf("With limits the warm cache keeps %.0f%%, and is %.2f times push.\n",
		100*warmLimited.perSecond()/warm.perSecond(), warmLimited.perSecond()/timelineLimited.perSecond())

	forget := g.forgetter(b)
	compareCold(b, pull, warm, forget)
	forget()
	compareScrolling(plain, cached, someone)

	// These come last, because they add posts that the timelines lack.
	pullMix := &scenario{name: "Mix, plain pull", server: plain, requests: g.mix(), rate: 50}
	warmMix := &scenario{name: "Mix, cache", server: cached, requests: pullMix.requests, rate: 500}
	measure(b, pullMix, warmMix)
	fmt.Printf("In the mix the cache serves %.0f times plain pull's feeds.\n", warmMix.perSecond()/pullMix.perSecond())
	g.compareFollowers(b, cached)
	g.measureDeployment(b, pullMix.requests)
}

// keepUp saturates the cache for two lifetimes of an entry, so that refreshing them all is counted in.
// Push takes short turns between, to meet the same noise. Entries age meanwhile, which counts against the cache.
func keepUp(b *testing.B, warm, timeline *scenario) (cachePerSecond, pushPerSecond float64) {
	cache, push := &scenario{server: warm.server, requests: warm.requests}, &scenario{server: timeline.server, requests: timeline.requests}
	cache.load().eachOnce(b)
	for range 20 {
		cache.saturate(b, *spell)
		push.saturate(b, *spell/3)
	}
	fmt.Printf("Warm cache for %.0f s, expiry included: %.0f requests/s, %.4f queries a request. Push in between: %.0f requests/s.\n",
		cache.took.Seconds(), cache.perSecond(), cache.queries/float64(cache.answered), push.perSecond())
	return cache.perSecond(), push.perSecond()
}

// forgetter returns a function that empties every instance's cache.
func (g *graph) forgetter(b *testing.B) func() {
	conn, err := redisconn.Open(g.redis.URL, g.node.Config.Keyspace, testenv.Discard)
	testenv.Check(b, err)
	b.Cleanup(conn.Close)
	notices := changes.NewRedis(conn)
	b.Cleanup(notices.Close)
	return func() { notices.Publish(b.Context(), blog.Change{Kind: blog.AnythingChanged}) }
}

// compareCold sends one request at a time, since concurrent ones would warm the cache for each other.
func compareCold(b *testing.B, pull, warm *scenario, forget func()) {
	plain := &scenario{name: "Plain pull, one at a time", server: pull.server}
	cold := &scenario{name: "Cold cache, one at a time", server: warm.server}
	connections := map[*scenario]*connection{}
	for _, s := range []*scenario{plain, cold} {
		connections[s], s.queries = dial(b, s.server.Address), -s.server.queries()
	}
	for _, request := range pull.requests {
		forget()
		for s, c := range connections {
			took := c.timed(request)
			s.answered, s.took, s.latencies = s.answered+1, s.took+took, append(s.latencies, took)
		}
	}
	for s, c := range connections {
		c.Close()
		s.queries += s.server.queries()
	}
	report(plain, cold)
	fmt.Printf("A cold page costs %.2f times plain pull.\n", plain.perSecond()/cold.perSecond())
}

func compareScrolling(plain, cached *instance, r reader) {
	scroll := func(server *instance) float64 {
		before, next := server.queries(), firstPage
		for range 100 {
			next = server.as(r.token).Get(next).Want(200).Link("next")
		}
		return server.queries() - before
	}
	without, with := scroll(plain), scroll(cached)
	fmt.Printf("Scrolling 100 pages from a cold cache takes %.0f queries, %.1f%% of plain pull's %.0f.\n", with, 100*with/without, without)
}

func (g *graph) compareFollowers(b *testing.B, server *instance) {
	var writes errgroup.Group
	writes.SetLimit(64)
	for fan := range 100_000 {
		writes.Go(func() error {
			return g.store.AddEdge(b.Context(), testenv.Subscription(blog.Login(fmt.Sprint("fan", fan)), "famous"))
		})
	}
	testenv.Check(b, writes.Wait())
	requests, latencies, c := map[blog.Login][]byte{}, map[blog.Login][]time.Duration{}, dial(b, server.Address)
	defer c.Close()
	for _, author := range []blog.Login{"famous", "unknown"} {
		token, err := g.site.Accounts.SignUp(b.Context(), account.Newcomer{Login: author, Password: testenv.Password})
		testenv.Check(b, err)
		requests[author] = upload(testenv.Noise(0, 48, 36), token)
	}
	const posts = 1000
	before := server.queries()
	for range posts {
		for author, request := range requests {
			latencies[author] = append(latencies[author], c.timed(request))
		}
	}
	fmt.Printf("A post takes %.2f ms with 100,000 followers and %.2f ms with none (medians), and %.2f queries.\n",
		percentile(latencies["famous"], 50), percentile(latencies["unknown"], 50), (server.queries()-before)/(2*posts))
}
