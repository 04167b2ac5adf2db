package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/testenv"
)

// countStatus sends n requests, so many at a time, and counts those that get status.
func countStatus(n, atOnce, status int, send func(i int) *testenv.Response) int {
	var count atomic.Int64
	var senders errgroup.Group
	senders.SetLimit(atOnce)
	for i := range n {
		senders.Go(func() error {
			if send(i).Status == status {
				count.Add(1)
			}
			return nil
		})
	}
	_ = senders.Wait()
	return int(count.Load())
}

func TestInstancesBehindNginxActAsOne(t *testing.T) {
	flags := testenv.CassandraFlags(testenv.Keyspace(t))
	site := testenv.Deploy(t, append(flags, "--rate-limit", "read=100/1h")...)
	ada, bob, cy := site.SignUp("ada"), site.SignUp("bob"), site.SignUp("cy")
	at := func(caller *testenv.Client, i int) *testenv.Client { return caller.At(site.Instances[i%2].URL) }

	if admitted := countStatus(1000, 1000, http.StatusOK, func(i int) *testenv.Response { return at(cy, i).Get("/feed") }); admitted != 100 {
		t.Errorf("a limit of 100 admitted %d", admitted)
	}
	cy.Get("/feed").WantProblem(http.StatusTooManyRequests, "rate_limited")

	bob.Subscribe("ada")
	events := bob.Events()
	for i := range 2 {
		post := at(ada, i).Publish("")
		wantText(t, events.Next(), post.ID)
	}
	countStatus(20, 20, http.StatusOK, func(i int) *testenv.Response {
		return at(ada, i).With("Idempotency-Key", "key").Upload(testenv.Picture(1))
	})
	ada.Upload(testenv.Noise(0, 900, 900)).Want(http.StatusOK) // over nginx's default limit
	if posts := bob.Get("/feed").Posts(); len(posts) != 4 {
		t.Errorf("%d posts, want 4", len(posts))
	}

	testenv.Run(t, append([]string{"user", "admin", "ada", "--redis", site.Redis.URL}, flags...)...)
	testenv.Eventually(t, "equal stats", func() bool {
		first, second := string(at(ada, 0).Get("/stats").Want(http.StatusOK).Body), string(at(ada, 1).Get("/stats").Body)
		return first == second && strings.HasPrefix(first, `{"posts":4,`)
	})

	for range 5 {
		site.Do("GET", "/users?limit=1", "echoed-in-the-link", strings.Repeat("x", 50_000))
	}
	wantText(t, string(site.Do("POST", "/subscribe", "login", "nobody").Want(434).Body), "nobody")
	ada.Send("POST", "/post", "image/png", make([]byte, 128<<20+1)).WantProblem(http.StatusRequestEntityTooLarge, "too_large")
	for _, instance := range site.Instances {
		instance.Kill()
	}
	site.Get("/users").WantProblem(http.StatusServiceUnavailable, "unavailable")
}

func TestRedisMemoryFallsBackOnceUsersIdle(t *testing.T) {
	t.Parallel() // It waits for keys to expire.
	const users = 10_000
	redis := testenv.StartRedis(t)
	server := testenv.Serve(t, "--redis", redis.URL, "--auth", "gateway", "--trusted-proxy", "127.0.0.1", "--rate-limit", "read=9/10s", "--log-level", "warn")
	usedMemory := func() int {
		used, err := strconv.Atoi(regexp.MustCompile(`used_memory:(\d+)`).FindStringSubmatch(redis.Do("INFO", "memory"))[1])
		testenv.Check(t, err)
		return used
	}
	before := usedMemory()
	served := countStatus(users, 16, http.StatusOK, func(i int) *testenv.Response {
		// Only a header: every request goes to the server on loopback.
		visitor, login := server.With("X-Forwarded-For", fmt.Sprintf("2001:db8:%x::1", i)), fmt.Sprint("user", i)
		visitor.Do("POST", "/login", "login", login)
		if i%100 == 0 {
			visitor.With("Idempotency-Key", "key").Upload(testenv.Picture(0), "login", login)
		}
		return visitor.Get("/feed?login=" + login)
	})
	peak := usedMemory()
	endless := redis.Do("EVAL", "local n = 0 for _, key in ipairs(redis.call('KEYS', '*')) do if redis.call('TTL', key) == -1 then n = n + 1 end end return n", "0")
	notices, _ := strconv.Atoi(redis.Do("XLEN", "img2web:img2web:notices"))
	if served != users || endless != "0" || notices > 10_100 {
		t.Errorf("served %d; %s keys have no TTL; the stream has %d notices", served, endless, notices)
	}
	// What stays for longer: a limit and three idempotency keys for each of 100 posts, the stream and the counters.
	testenv.Eventually(t, "keys to expire", func() bool {
		keys, _ := strconv.Atoi(redis.Do("DBSIZE"))
		return keys <= 404
	})
	after := usedMemory()
	t.Logf("Redis used %d KB before, %d KB after the load and %d KB once idle", before>>10, peak>>10, after>>10)
	if after >= peak {
		t.Error("memory did not fall")
	}
}
