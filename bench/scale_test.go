//go:build bench

package bench

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// checkGrowth fails for each request that takes over twice the queries or rows on the larger site. A few more of either count for nothing.
func checkGrowth(t testing.TB, smaller, larger map[string]cost) {
	for _, name := range slices.Sorted(maps.Keys(smaller)) {
		small, large := smaller[name], larger[name]
		if large.queries > 2*small.queries+2 || large.rows > 2*small.rows+10 || large.status != small.status || large.status >= http.StatusInternalServerError {
			t.Errorf("%s went from %+v to %+v", name, small, large)
		}
	}
}

func reportCosts(smaller, larger map[string]cost) {
	fmt.Println("\nEach cell has the smaller site and then the larger.\n\n| Request | Status | Queries | Rows | kB from Cassandra | ms |\n|---|--:|--:|--:|--:|--:|")
	for _, name := range slices.Sorted(maps.Keys(smaller)) {
		small, large := smaller[name], larger[name]
		fmt.Printf("| %s | %d | %d; %d | %d; %d | %.1f; %.1f | %.1f; %.1f |\n", name, large.status, small.queries, large.queries, small.rows, large.rows,
			float64(small.bytes)/1000, float64(large.bytes)/1000, small.took.Seconds()*1000, large.took.Seconds()*1000)
	}
}

// settle lets the star's checkpoint be stored, as it is by the first request or repair after an import.
func (p *population) settle() {
	testenv.Check(p.t, p.store.EditPost(p.t.Context(), star, p.oldestOfStar(), blog.Edit{Caption: new("a caption")}))
	time.Sleep(store.VoidTime)
	_, err := p.store.Inventory(p.t.Context(), star)
	testenv.Check(p.t, err)
}

func (p *population) oldestOfStar() blog.PostID {
	posts, err := p.store.Posts(p.t.Context(), star, blog.Span{From: blog.FirstPostIDAt(time.Unix(0, 0)), Ascending: true, Limit: 1})
	testenv.Check(p.t, err)
	return posts[0].ID
}

func TestNoCostGrowsWithTheSite(t *testing.T) {
	config := testenv.Keyspace(t)
	people, c := newPopulation(t, config), newTour(t, config)
	var costs []map[string]cost
	for _, accounts := range []int{20_000, 80_000} {
		people.growTo(accounts)
		people.settle()
		costs = append(costs, c.run())
	}
	checkGrowth(t, costs[0], costs[1])
	if testing.Verbose() {
		reportCosts(costs[0], costs[1])
	}
}

func BenchmarkScale(b *testing.B) {
	b.Setenv("GOGC", "") // The server is measured as it comes.
	node := testenv.StartCluster(b, 1, "BENCH=1", "HEAP=4g", "THROWAWAY=1")
	_, err := cassandra.Migrate(b.Context(), node.Config, 0)
	testenv.Check(b, err)
	people, c := newPopulation(b, node.Config), newTour(b, node.Config)
	g := &graph{config: node.Config, store: people.store, redis: testenv.StartRedis(b)}
	var costs []map[string]cost
	for _, accounts := range []int{100_000, 1_000_000} {
		began := time.Now()
		people.growTo(accounts)
		node.Do("nodetool 1 flush")
		node.Do("nodetool 1 compact img2web")
		people.settle()
		fmt.Printf("Grew to %d accounts in %.0f s.\n", accounts, time.Since(began).Seconds())
		if costs == nil {
			c.run() // for Cassandra's JVM to compile its paths
		}
		costs = append(costs, c.run())
		b.Run(fmt.Sprint("instance_", accounts), func(b *testing.B) { g.measureInstance(b, accounts) })
	}
	reportCosts(costs[0], costs[1])
	checkGrowth(b, costs[0], costs[1])
}

// measureInstance starts the binary, overfills its caches, and has it stream the longest lists.
func (g *graph) measureInstance(b *testing.B, accounts int) {
	testenv.Binary(b)
	began := time.Now()
	server := g.serve(b, "--rate-limit", *limits)
	server.Get("/readyz").Want(http.StatusOK)
	fmt.Printf("An instance starts in %.2f s, with %.0f queries.\n", time.Since(began).Seconds(), server.queries())
	strangers := load{address: server.Address, connections: 16}
	for i := range 30_000 {
		user := string(login(i * (accounts / 30_000)))
		strangers.requests = append(strangers.requests, get([]string{"/users/" + user + "/posts", "/@" + user, "/search?q=" + user}[i%3], ""))
	}
	strangers.eachOnce(b)
	for _, path := range []string{"/users", "/users/star/followers"} {
		began = time.Now()
		answer, err := server.Open(http.MethodGet, path, "", nil)
		testenv.Check(b, err)
		length, err := io.Copy(io.Discard, answer.Body)
		testenv.Check(b, errors.Join(err, answer.Body.Close()))
		fmt.Printf("%s streams %.0f MB in %.1f s.\n", path, megabytes(length), time.Since(began).Seconds())
	}
	_, peak := server.RSS()
	fmt.Printf("Its memory peaks at %.0f MB.\n", megabytes(peak))
}
