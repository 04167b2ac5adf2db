//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// BenchmarkFaults measures what the death of an instance, and then that of Redis, costs the instance that is left.
func BenchmarkFaults(b *testing.B) {
	g := loadGraph(b, shape{users: 10_000, posts: 50_000, readers: map[int]int{200: 500}})
	survivor := g.serve(b)
	b.Run("kill", func(b *testing.B) { g.measureKill(b, survivor) })
	b.Run("redis", func(b *testing.B) { g.measureOutage(b, survivor) })
}

// measureKill kills an instance while it takes posts. Nobody posts afterwards, so all that the survivor then asks is the cost of the kill.
func (g *graph) measureKill(b *testing.B, survivor *instance) {
	victim := testenv.Serve(b, g.flags(testenv.FreeAddress(b), nil)...)
	readers := load{address: survivor.Address, requests: g.requests(firstPage, 200), connections: 8}
	before := survivor.queries()
	readers.eachOnce(b)
	cold := survivor.queries() - before

	var authors sync.WaitGroup
	for _, author := range g.regulars(200)[:16] {
		authors.Go(func() {
			for caller := victim.With("Authorization", "Bearer "+author.token); caller.Upload(testenv.Picture(0)).Status == http.StatusOK; {
				continue
			}
		})
	}
	time.Sleep(time.Second)
	victim.Kill()
	authors.Wait()
	before = survivor.queries()
	readers.pace(b, 50, 10*time.Minute)
	after := survivor.queries() - before
	fmt.Printf("Filling a cold cache takes %.0f queries. The ten minutes after a kill take %.0f, which is %.1f%%.\n", cold, after, 100*after/cold)
}

func (g *graph) measureOutage(b *testing.B, survivor *instance) {
	const length = 30 * time.Second
	g.redis.Kill()
	strangers := load{address: survivor.Address, requests: [][]byte{get("/", "")}, connections: 16}
	members := load{address: survivor.Address, requests: g.requests(firstPage, 200), connections: 64}
	testenv.NewClient(b, "http://"+survivor.Address).Get("/").Want(http.StatusOK)
	before := survivor.queries()
	strangers.eachOnce(b)
	each := survivor.queries() - before
	var visits sync.WaitGroup
	visits.Go(func() { strangers.pace(b, 3, length) })
	feeds := members.pace(b, 9, length)
	visits.Wait()
	fmt.Printf("Without Redis a stranger's front page takes %.0f queries. Beside three a second, all %d feeds are answered, with a p99 of %.0f ms.\n",
		each, len(feeds), percentile(feeds, 99))
}
