//go:build bench

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var (
	rounds = flag.Int("rounds", 6, "how often each case is measured")
	spell  = flag.Duration("spell", time.Second, "how long each measurement lasts")
	small  = flag.Bool("small", false, "use a small graph, to try a case out")
	// Some cases have so few readers that each would reach the default limits. These cost the same to check.
	limits   = flag.String("limits", "read=300000/1m post=30000/1m react=30000/1m", "the servers' --rate-limit")
	profiles = flag.String("profiles", "", "a folder in which to save a CPU profile of each case")
)

const (
	firstPage = "/feed?images=links"
	// fewConnections saturate plain pull. With more, its queue grows until it refuses requests.
	fewConnections = 8
)

// stage is the graph, and the servers that most comparisons need.
type stage struct {
	*graph
	// plain has no caches, and push reads precomputed timelines.
	cached, plain, push *instance
}

// comparison is a part of BenchmarkFeed that can run alone, as in make bench BENCH=Feed/screen.
type comparison struct {
	name string
	// writes puts it after the others, which expect the graph as it was loaded.
	writes bool
	run    func(b *testing.B, s *stage)
}

// comparisons run in this order. Another file can append its own from init.
var comparisons = []comparison{
	{name: "screen", run: compareScreens},
	{name: "page", run: comparePages},
	{name: "limits", run: compareLimits},
	{name: "blocks", run: compareBlocks},
	{name: "cold", run: compareCold},
	{name: "memory", run: func(b *testing.B, s *stage) { s.fillCaches(b) }},
	{name: "tail", writes: true, run: compareLongTail},
	{name: "followers", writes: true, run: compareFollowers},
	{name: "deployment", writes: true, run: measureDeployment},
}

func BenchmarkFeed(b *testing.B) {
	size := shape{users: 5000, posts: 100_000, readers: map[int]int{20: 200, 200: 4780, 2000: 20}}
	if *small {
		size = shape{users: 2500, posts: 10_000, readers: map[int]int{20: 10, 200: 100, 2000: 4}}
	}
	g := loadGraph(b, size)
	s := &stage{
		graph:  g,
		cached: g.serve(b, "--rate-limit", *limits),
		plain:  g.serve(b, "--rate-limit", *limits, "--feed-cache", "off", "--image-cache-size", "0"),
		push:   g.serveBaseline(b),
	}
	// The other comparisons fill the time for which these readers stay away.
	var quiet []*quietSite
	parent := b
	b.Run("quiet_leaving", func(*testing.B) { quiet = g.leaveQuietSites(parent) })
	defer b.Run("quiet_returning", func(*testing.B) { returnTo(quiet) })
	if !*small {
		// Cassandra's JVM needs this long to compile its read path.
		s.pull().load().saturate(b, 12*time.Second)
		s.pushed().load().saturate(b, 6*time.Second)
	}
	for _, writes := range []bool{false, true} {
		for _, c := range comparisons {
			if c.writes == writes {
				b.Run(c.name, func(b *testing.B) { c.run(b, s) })
			}
		}
	}
}

// These are the first page at 200 followees, in the three ways that most comparisons start from.

func (s *stage) warm() *scenario {
	return &scenario{name: "Warm cache", server: s.cached, requests: s.requests(firstPage, 200), rate: 1000}
}

func (s *stage) pull() *scenario {
	return &scenario{name: "Plain pull", server: s.plain, requests: s.requests(firstPage, 200), rate: 10, uncached: true, connections: fewConnections}
}

func (s *stage) pushed() *scenario {
	return &scenario{name: "Push", server: s.push, requests: gets(firstPage, s.regulars(200), withLogin), rate: 1000}
}

// scenario is one row of a report.
type scenario struct {
	name     string
	server   *instance
	requests [][]byte
	// pictures follow the requests, as in a load. They come from picturesFrom, if that is set.
	pictures     [][][]byte
	picturesFrom *instance
	// rate is the arrival rate at which latency is measured, or 0 if it is not.
	rate int
	// uncached means that there is nothing to warm.
	uncached bool
	// connections is 64 unless it is set.
	connections int

	answered            int
	took                time.Duration
	queries, cpuSeconds float64
	latencies           []time.Duration
}

func (s *scenario) load() load {
	return load{address: s.server.Address, requests: s.requests, connections: cmp.Or(s.connections, 64), pictures: s.pictures, picturesAt: cmp.Or(s.picturesFrom, s.server).Address}
}

// tally adds work to the scenario's totals.
func (s *scenario) tally(work func() (answered int, took time.Duration)) {
	const cpu = "process_cpu_seconds_total"
	s.queries, s.cpuSeconds = s.queries-s.server.queries(), s.cpuSeconds-s.server.metric(cpu)
	answered, took := work()
	s.queries, s.cpuSeconds = s.queries+s.server.queries(), s.cpuSeconds+s.server.metric(cpu)
	s.answered, s.took = s.answered+answered, s.took+took
}

func (s *scenario) perSecond() float64 { return float64(s.answered) / s.took.Seconds() }

// over is the ratio of two scenarios' throughput.
func (s *scenario) over(other *scenario) float64 { return s.perSecond() / other.perSecond() }

// measure warms the scenarios and runs them in turn, round after round, so that all meet the same noise.
func measure(b *testing.B, scenarios ...*scenario) {
	for _, s := range scenarios {
		if !s.uncached {
			s.load().eachOnce(b)
		}
		s.load().saturate(b, *spell/4)
	}
	for round := range *rounds {
		for _, s := range scenarios {
			s.tally(func() (int, time.Duration) { return s.load().saturate(b, *spell) })
			if s.rate > 0 && round > 0 {
				s.latencies = append(s.latencies, s.load().pace(b, s.rate, time.Second)...)
			}
		}
	}
	report(scenarios...)
	for _, s := range scenarios {
		if *profiles != "" && s.server.metrics != "" {
			s.profile(b)
		}
	}
}

func (s *scenario) profile(b *testing.B) {
	var taken *testenv.Response
	var taking sync.WaitGroup
	taking.Go(func() { taken = testenv.NewClient(b, "http://"+s.server.metrics).Get("/debug/pprof/profile?seconds=4") })
	s.load().saturate(b, 4*time.Second)
	taking.Wait()
	testenv.Check(b, os.WriteFile(filepath.Join(*profiles, s.name+".pprof"), taken.Want(200).Body, 0o600))
}

func report(scenarios ...*scenario) {
	fmt.Println("\n| Case | A second | Queries each | Server CPU each, µs | Arrivals a second | p50 ms | p99 ms |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, s := range scenarios {
		cells := slices.Repeat([]any{""}, 5)
		if each := 1 / float64(s.answered); s.server.metrics != "" {
			cells[0], cells[1] = fmt.Sprintf("%.3f", s.queries*each), fmt.Sprintf("%.0f", s.cpuSeconds*1e6*each)
		}
		if len(s.latencies) > 0 {
			cells[2], cells[3], cells[4] = s.rate, fmt.Sprintf("%.1f", percentile(s.latencies, 50)), fmt.Sprintf("%.1f", percentile(s.latencies, 99))
		}
		fmt.Printf("| %s | %.0f | %v | %v | %v | %v | %v |\n", append([]any{s.name, s.perSecond()}, cells...)...)
	}
	fmt.Println()
}
