package e2e_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var long = flag.Bool("long", false, "run the tests that take minutes each, and poll for longer")

func skipUnlessLong(t *testing.T) {
	if !*long {
		t.Skip("make test-long runs it")
	}
}

const (
	faultWorkers = 4
	// roundPause, between one user's rounds, leaves a restarting node some processor.
	roundPause = 50 * time.Millisecond
)

// traffic is users who post, subscribe, edit their profiles, sign others up and read, and repeat what fails until it succeeds.
type traffic struct {
	t        *testing.T
	site     *testenv.Deployment
	users    []*testenv.Client
	rounds   atomic.Int64
	requests atomic.Int64
	guests   atomic.Int64
	mu       sync.Mutex
	failures []string
	// posted has each user's acknowledged posts, oldest first. The nth shows picture n.
	posted [faultWorkers][]testenv.Post
}

func (tr *traffic) insist(what string, send func() *testenv.Response) *testenv.Response {
	for {
		answer := send()
		if tr.requests.Add(1); answer.Status/100 == 2 || tr.t.Context().Err() != nil {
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
		tr.insist("profile", func() *testenv.Response { return user.Do("PATCH", "/users/"+user.Login, "bio", fmt.Sprint(n)) })
		if n%faultWorkers == worker {
			tr.insist("sign-up", func() *testenv.Response {
				return tr.site.Do("POST", "/users", "login", fmt.Sprint("guest", tr.guests.Add(1)), "password", testenv.Password)
			})
		}
		feed := tr.insist("feed", func() *testenv.Response { return user.Get("/feed?limit=3") })
		if tr.t.Context().Err() != nil {
			return
		}
		tr.posted[worker] = append(tr.posted[worker], answer.Post())
		if shows := len(feed.Posts()) > 0; n > 1 && tr.rounds.Load() > 4*faultWorkers && shows != (change == "/subscribe") {
			tr.t.Errorf("after %s the feed is %.200s", change, feed.Body)
		}
		tr.checkFresh(user, answer.Post(), fmt.Sprint(n))
		tr.rounds.Add(1)
		time.Sleep(roundPause)
	}
}

// checkFresh asks each instance that answers for the user's newest post and bio.
func (tr *traffic) checkFresh(user *testenv.Client, newest testenv.Post, bio string) {
	for _, instance := range tr.site.Instances {
		for path, want := range map[string]string{"/posts?limit=1": newest.ID, "": `"bio":"` + bio + `"`} {
			if answer := user.At(instance.URL).Get("/users/" + user.Login + path); answer.Status == http.StatusOK && !bytes.Contains(answer.Body, []byte(want)) {
				tr.t.Errorf("%s is stale: %.200s lacks %s", instance.URL, answer.Body, want)
			}
		}
	}
}

// flow waits while the traffic goes on for a time.
func (tr *traffic) flow() {
	target := tr.rounds.Load() + 10*faultWorkers
	time.Sleep(3 * time.Second)
	testenv.Eventually(tr.t, "traffic", func() bool { return tr.rounds.Load() >= target })
}

// survive does harm and mends it. Only so many requests may fail meanwhile.
func (tr *traffic) survive(fault string, allowed int, harm, mend func()) {
	before := tr.requests.Load()
	harm()
	tr.flow()
	mend()
	tr.flow()
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.t.Logf("%s: %d of %d requests failed", fault, len(tr.failures), tr.requests.Load()-before)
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

// partition drops packets between parts that all keep running, for long enough that each notices.
func (tr *traffic) partition(network *testenv.Network, nodes *testenv.Cluster, toRedis *testenv.Link) {
	cut := func(what string, noticed time.Duration, addresses ...string) {
		var mend func()
		tr.survive(what, 0, func() {
			mend = network.Drop(addresses...)
			time.Sleep(noticed)
		}, func() { mend() })
	}
	cut("an instance is cut off from Redis", 3*time.Second, toRedis.Address)
	cut("the instances are cut off from a node", 50*time.Second, nodes.Config.Hosts[0])
	peerPort := strconv.Itoa(nodes.PeerPort)
	toPeers := network.Dialed(nodes.PID(3), peerPort)
	if len(toPeers) < 2 {
		tr.t.Fatalf("found only these connections from node 3 to its peers: %v", toPeers)
	}
	cut("a node is cut off from its peers", 20*time.Second, append(toPeers, "127.0.0.3:"+peerPort)...)
}

func TestAnyOnePartCanDie(t *testing.T) {
	skipUnlessLong(t)
	network := testenv.OwnNetwork(t)
	if network == nil {
		return
	}
	nodes := testenv.StartCluster(t, 3)
	flags := testenv.CassandraFlags(nodes.Config)
	if output := testenv.Run(t, append([]string{"migrate"}, flags...)...); !strings.Contains(output, "Replicas in datacenter1: 3") {
		t.Fatalf("migrate said %q, want 3 replicas", output)
	}
	redis := testenv.StartRedis(t)
	toRedis := testenv.NewLink(t, redis.Address)
	flags = append(flags, "--rate-limit", "post=99999/1m read=99999/1m subscribe=99999/1m signup=99999/1m")
	site := testenv.DeployOn(t, redis, [2]string{redis.URL, "redis://" + toRedis.Address}, flags...)

	tr := &traffic{t: t, site: site}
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

	tr.partition(network, nodes, toRedis)
	tr.survive("a node is killed", 0, func() { nodes.Do("kill 1") }, func() { nodes.Do("start 1") })
	tr.survive("a node is frozen", 0, func() { nodes.Signal(2, syscall.SIGSTOP) }, func() { nodes.Signal(2, syscall.SIGCONT) })
	tr.survive("Redis is killed", 0, redis.Kill, func() { redis.Start() })
	tr.survive("Redis is frozen", 0, func() { redis.Signal(syscall.SIGSTOP) }, func() { redis.Signal(syscall.SIGCONT) })
	for _, instance := range site.Instances {
		tr.survive("an instance is killed", faultWorkers, instance.Kill, func() { instance.Start() })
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
