//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// measureDeployment runs the mix through nginx and two instances, with limits on.
func measureDeployment(b *testing.B, g *stage) {
	site := testenv.DeployOn(b, g.redis, [2]string{g.redis.URL, g.redis.URL}, append(testenv.CassandraFlags(g.config), "--rate-limit", *limits)...)
	for _, instance := range site.Instances {
		stopCleanly(b, instance)
	}
	through := load{address: site.Nginx.Address, requests: g.mix(), connections: 64}
	through.saturate(b, 6**spell)
	answered, took := through.saturate(b, 6**spell)
	latencies := through.pace(b, 500, 3*time.Second)

	pids := []int{site.Instances[0].PID(), site.Instances[1].PID(), site.Redis.PID(), site.Nginx.PID()}
	for worker := range strings.FieldsSeq(string(testenv.ReadFile(b, fmt.Sprintf("/proc/%d/task/%[1]d/children", site.Nginx.PID())))) {
		pid, err := strconv.Atoi(worker)
		testenv.Check(b, err)
		pids = append(pids, pid)
	}
	var total int64
	for _, pid := range pids {
		_, peak := testenv.RSS(b, pid)
		total += peak
	}
	fmt.Printf("The mix through nginx: %.0f requests/s; at 500 a second, p50 %.1f ms and p99 %.1f ms. The peaks of both instances, Redis and nginx sum to %.0f MB.\n",
		float64(answered)/took.Seconds(), percentile(latencies, 50), percentile(latencies, 99), megabytes(total))
}

func BenchmarkCacheAtTenTimesTheSize(b *testing.B) {
	g := loadGraph(b, shape{users: 50_000, posts: 1_000_000, readers: map[int]int{200: 1000, 2000: 20}})
	b.Run("default", func(b *testing.B) { g.fillCaches(b) })
	b.Run("16MiB", func(b *testing.B) { g.fillCaches(b, "--feed-cache-size", "16MiB") })
}

// fillCaches has a new instance serve more posts and pictures than it can keep.
func (g *graph) fillCaches(b *testing.B, flags ...string) {
	server := g.serve(b, append(flags, "--rate-limit", "off")...)
	idle, _ := server.RSS()
	readers := load{address: server.Address, connections: 64}
	for _, r := range g.readers[200][:min(1000, len(g.readers[200]))] {
		readers.requests = append(readers.requests, get(firstPage+"&limit=100", r.token))
		// Only the newest posts have bytes. On a larger site, some readers' first pages reach past those.
		if g.size.posts <= 50*len(g.withBytes) {
			readers.requests = append(readers.requests, get("/feed", r.token))
		}
	}
	for user := range min(g.size.users, 10_000) {
		readers.requests = append(readers.requests, get(fmt.Sprintf("/users/%s/posts?limit=100", login(user)), ""))
	}
	for _, post := range g.withBytes {
		readers.requests = append(readers.requests, get(post.Path(thumbnail), ""))
	}
	readers.eachOnce(b)
	readers.saturate(b, 4**spell)
	held := server.metric("img2web_cache_bytes")
	_, peak := server.RSS()
	testenv.NewClient(b, "http://"+server.metrics).Get("/debug/pprof/heap?gc=1").Want(http.StatusOK)
	fmt.Printf("With the flags %q the caches hold %.0f MiB, and the whole live heap is %.0f MiB. RSS went from %.0f MB to a peak of %.0f MB.\n",
		flags, held/(1<<20), server.metric("go_memstats_heap_alloc_bytes")/(1<<20), megabytes(idle), megabytes(peak))
}

// BenchmarkServerMemory measures each case in a new process, on each store.
func BenchmarkServerMemory(b *testing.B) {
	node := testenv.StartCluster(b, 1, "HEAP=2g", "THROWAWAY=1")
	testenv.Run(b, append([]string{"migrate"}, testenv.CassandraFlags(node.Config)...)...)
	photo, bomb := testenv.ReadFile(b, testenv.SampleImage(b, "photo-12mp.jpg")), testenv.ReadFile(b, testenv.SampleImage(b, "reject-400mp.png"))

	for name, flags := range map[string][]string{"embedded": {"--data", b.TempDir()}, "cassandra": testenv.CassandraFlags(node.Config)} {
		server := testenv.Serve(b, append(flags, "--rate-limit", "off")...)
		ada := server.SignUp("ada")
		ada.Subscribe("ada")
		measure := func(what string, work func()) {
			server.Kill()
			server.Start()
			ada.Get("/feed?images=links&limit=1").Want(http.StatusOK)
			idle, _ := server.RSS()
			work()
			_, peak := server.RSS()
			fmt.Printf("%s, %s: RSS from %.0f MB to a peak of %.0f MB\n", name, what, megabytes(idle), megabytes(peak))
		}
		burst := func() {
			var uploads sync.WaitGroup
			contentType, form := testenv.MultipartForm(b, [][]byte{photo})
			for range 50 {
				uploads.Go(func() { ada.Send("POST", "/post", contentType, form).Want(http.StatusOK) })
			}
			token := strings.TrimPrefix(ada.Header.Get("Authorization"), "Bearer ")
			feeds := load{address: server.Address, requests: [][]byte{get(firstPage, token)}, connections: 16}.pace(b, 50, 5*time.Second)
			fmt.Printf("%s, feeds during the uploads: p50 %.0f ms, p99 %.0f ms\n", name, percentile(feeds, 50), percentile(feeds, 99))
			uploads.Wait()
		}
		measure("50 uploads of a 12 MP JPEG at once", burst)
		measure("50 more", burst)
		measure("refusing a 400 MP PNG", func() { ada.Send("POST", "/post", "image/png", bomb).Want(http.StatusRequestEntityTooLarge) })
		measure("a feed of 100 inline photos", func() {
			fmt.Printf("%s, that feed has %.0f MB\n", name, megabytes(int64(len(ada.Get("/feed?limit=100").Want(http.StatusOK).Body))))
		})
		var listeners []*testenv.Client
		for user := range 10 {
			listeners = append(listeners, server.SignUp(string(login(user))))
		}
		measure("1,000 idle event streams", func() {
			for stream := range 1000 {
				listeners[stream%len(listeners)].Events()
			}
		})
		began := time.Now()
		testenv.Check(b, server.Stop())
		fmt.Printf("%s, shutting down with them open: %d ms\n", name, time.Since(began).Milliseconds())
	}
}
