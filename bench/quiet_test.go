//go:build bench

package bench

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var away = flag.Duration("away", 10*time.Minute, "how long a quiet site's reader stays away")

// quietSite is one instance on a keyspace of its own, whose only reader has left.
type quietSite struct {
	*instance
	name   string
	reader *testenv.Client
	leftAt time.Time
	// before is how many statements it had sent by then.
	before float64
}

func (q *quietSite) statements() float64 { return q.queries() + q.metric("img2web_roll_queries_total") }

func (g *graph) leaveQuietSites(b *testing.B) []*quietSite {
	return []*quietSite{g.leaveQuietSite(b, "with_redis", "--redis", g.redis.URL), g.leaveQuietSite(b, "without_redis")}
}

func (g *graph) leaveQuietSite(b *testing.B, name string, flags ...string) *quietSite {
	q, config := &quietSite{name: name, instance: &instance{b: b, metrics: testenv.FreeAddress(b)}}, g.config
	config.Keyspace += "_" + name
	flags = slices.Concat(flags, testenv.CassandraFlags(config), []string{"--metrics-listen", q.metrics, "--migrate", "--auth", "gateway", "--rate-limit", "off"})
	q.Server = testenv.Serve(b, flags...)
	const users = 20
	for user := range users {
		q.reader = q.With("X-Forwarded-User", string(login(user)))
		q.reader.Do("POST", "/login")
		q.reader.Publish("")
	}
	for user := range users {
		q.reader.Subscribe(string(login(user)))
	}
	q.reader.Get(firstPage).Want(http.StatusOK)
	q.leftAt, q.before = time.Now(), q.statements()
	return q
}

func returnTo(sites []*quietSite) {
	for _, q := range sites {
		time.Sleep(time.Until(q.leftAt.Add(*away)))
		gone, idle, queries := time.Since(q.leftAt), q.statements()-q.before, q.queries()
		q.reader.Get(firstPage).Want(http.StatusOK)
		fmt.Printf("The quiet site %s made %.2f queries a second while idle, and a reader back after %v cost %.0f.\n",
			q.name, idle/gone.Seconds(), gone.Round(time.Second), q.queries()-queries)
	}
}
