package e2e_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var long = flag.Bool("long", false, "harm every node and instance in turn, and for longer")

const faultWorkers = 4

// traffic is users who post, subscribe and read, and repeat what fails until it succeeds.
type traffic struct {
	t     *testing.T
	users []*testenv.Client
	// pause, between one user's rounds, leaves a restarting node some processor.
	pause    time.Duration
	rounds   atomic.Int64
	mu       sync.Mutex
	failures []string
	// posted has each user's acknowledged posts, oldest first. The nth shows picture n.
	posted [faultWorkers][]testenv.Post
}

func (tr *traffic) insist(what string, send func() *testenv.Response) *testenv.Response {
	for {
		answer := send()
		if answer.Status == http.StatusOK || tr.t.Context().Err() != nil {
			return answer
		}
		tr.mu.Lock()
		tr.failures = append(tr.failures, fmt.Sprintf("%s: %d %s %v", what, answer.Status, answer.Body, answer.Err))
		tr.mu.Unlock()
		if answer.Status != http.StatusServiceUnavailable {
			tr.t.Errorf("%s: %d %s %v", what, answer.Status, answer.Body, answer.Err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (tr *traffic) work(ctx context.Context, worker int) {
	user, neighbour := tr.users[worker], tr.users[(worker+1)%faultWorkers].Login
	for n := 0; ctx.Err() == nil; n++ {
		answer := tr.insist("post", func() *testenv.Response {
			return user.With("Idempotency-Key", fmt.Sprint(n)).Upload(testenv.Picture(n))
		})
		change := []string{"/subscribe", "/unsubscribe"}[n%2]
		tr.insist("subscription", func() *testenv.Response { return user.Do("POST", change, "username", neighbour) })
		feed := tr.insist("feed", func() *testenv.Response { return user.Get("/feed?limit=3") })
		if tr.t.Context().Err() != nil {
			return
		}
		tr.posted[worker] = append(tr.posted[worker], answer.Post())
		if shows := len(feed.Posts()) > 0; n > 1 && tr.rounds.Load() > 4*faultWorkers && shows != (change == "/subscribe") {
			tr.t.Errorf("after %s the feed is %.200s", change, feed.Body)
		}
		tr.rounds.Add(1)
		time.Sleep(tr.pause)
	}
}

// flow waits while the traffic goes on for a time.
func (tr *traffic) flow() {
	target := tr.rounds.Load() + 10*faultWorkers
	if *long {
		time.Sleep(5 * time.Second)
	}
	testenv.Eventually(tr.t, "traffic", func() bool { return tr.rounds.Load() >= target })
}

// survive does harm and mends it. Only so many requests may fail meanwhile.
func (tr *traffic) survive(fault string, allowed int, harm, mend func()) {
	before := tr.rounds.Load()
	harm()
	tr.flow()
	mend()
	tr.flow()
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.t.Logf("%s: %d of %d requests failed", fault, len(tr.failures), 3*(tr.rounds.Load()-before))
	if len(tr.failures) > allowed {
		tr.t.Errorf("%s: %q", fault, tr.failures[:min(5, len(tr.failures))])
	}
	tr.failures = nil
}

func (tr *traffic) verify() {
	for worker, user := range tr.users {
		var stored []testenv.Post
		for next := "/users/" + user.Login + "/posts?limit=100"; next != ""; {
			page := user.Get(next)
			stored, next = append(stored, page.Posts()...), page.Link("next")
		}
		slices.Reverse(stored)
		if !slices.EqualFunc(stored, tr.posted[worker], func(a, b testenv.Post) bool { return a.ID == b.ID }) {
			tr.t.Fatalf("%s has %d posts, which are not the %d acknowledged", user.Login, len(stored), len(tr.posted[worker]))
		}
		for n, post := range stored {
			if !bytes.Equal(user.Get(post.Images[0].URL).Body, testenv.Picture(n)) {
				tr.t.Errorf("%s is corrupt", post.Images[0].URL)
			}
		}
		tr.t.Logf("%s's %d posts are whole", user.Login, len(stored))
	}
}

func TestAnyOnePartCanDie(t *testing.T) {
	nodes := testenv.StartCluster(t, 3)
	flags := testenv.CassandraFlags(nodes.Config)
	if output := testenv.Run(t, append([]string{"migrate"}, flags...)...); !strings.Contains(output, "Replicas in datacenter1: 3") {
		t.Fatalf("migrate said %q, want 3 replicas", output)
	}
	site := testenv.Deploy(t, append(flags, "--rate-limit", "post=99999/1m read=99999/1m subscribe=99999/1m")...)

	tr, turns := &traffic{t: t, pause: 250 * time.Millisecond}, 1
	if *long {
		tr.pause, turns = 50*time.Millisecond, 3
	}
	for worker := range faultWorkers {
		tr.users = append(tr.users, site.SignUp(fmt.Sprint("user", worker)))
	}
	ctx, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	t.Cleanup(workers.Wait)
	for worker := range faultWorkers {
		workers.Go(func() { tr.work(ctx, worker) })
	}
	tr.flow()

	for turn := range turns {
		killed, frozen, instance := turn+1, (turn+1)%3+1, site.Instances[turn%2]
		tr.survive("a node is killed", 0, func() { nodes.Do(fmt.Sprint("kill ", killed)) }, func() { nodes.Do(fmt.Sprint("start ", killed)) })
		tr.survive("an instance is killed", faultWorkers, instance.Kill, func() { instance.Start() })
		tr.survive("Redis is killed", 0, site.Redis.Kill, func() { site.Redis.Start() })
		tr.survive("Redis is frozen", 0, func() { site.Redis.Signal(syscall.SIGSTOP) }, func() { site.Redis.Signal(syscall.SIGCONT) })
		tr.survive("a node is frozen", 0, func() { nodes.Signal(frozen, syscall.SIGSTOP) }, func() { nodes.Signal(frozen, syscall.SIGCONT) })
	}

	nodes.Do("kill 2")
	nodes.Signal(3, syscall.SIGSTOP)
	began := time.Now()
	tr.users[0].Do("POST", "/subscribe", "username", "user1").WantProblem(http.StatusServiceUnavailable, "unavailable")
	t.Logf("with two nodes down it refused in %v", time.Since(began))
	nodes.Signal(3, syscall.SIGCONT)
	tr.flow()

	stop()
	workers.Wait()
	tr.verify()
}
