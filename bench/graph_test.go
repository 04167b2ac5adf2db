//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// shape is the size of a graph. readers has how many follow each number of authors.
type shape struct {
	users, posts int
	readers      map[int]int
}

type reader struct {
	login blog.Login
	token string
}

// graph is a seeded site on one Cassandra node, and a Redis.
type graph struct {
	node    *testenv.Cluster
	store   *cassandra.Store
	site    *app.Site
	redis   *testenv.Redis
	readers map[int][]reader
}

const (
	// Only the newest posts have bytes: no first page reaches further.
	postsWithBytes = 3000
	inlineBytes    = 40_000
	timelineLength = 50
)

func login(user int) blog.Login { return blog.Login(fmt.Sprint("user", user)) }

// skewed draws users by Zipf's law, in an order of its own.
func skewed(random *rand.Rand, users int) func() int {
	order, rank := random.Perm(users), rand.NewZipf(random, 1.01, 10, uint64(users-1))
	return func() int { return order[rank.Uint64()] }
}

func loadGraph(b *testing.B, size shape) *graph {
	ctx, began := b.Context(), time.Now()
	g := &graph{node: testenv.StartCluster(b, 1, "BENCH=1", "HEAP=4g", "THROWAWAY=1"), redis: testenv.StartRedis(b), readers: map[int][]reader{}}
	_, err := cassandra.Migrate(ctx, g.node.Config, 0)
	testenv.Check(b, err)
	g.store = testenv.OpenCassandra(b, g.node.Config)
	testenv.Check(b, g.store.CreateTimelines(ctx))
	g.site = app.New(app.Backends{Store: g.store, Shared: app.InMemory()}, app.Options{})

	random := rand.New(rand.NewPCG(1, 1))
	popular, prolific := skewed(random, size.users), skewed(random, size.users)
	var writes errgroup.Group
	writes.SetLimit(64)

	newestFirst, image := make([]*blog.Post, size.posts), make([]byte, inlineBytes)
	for i := range newestFirst {
		id := blog.NewPostID(began.Add(-time.Duration(i) * time.Minute))
		post, files := testenv.StoredPost(login(prolific()), id, strings.Repeat("a caption ", random.IntN(12)), image)
		if newestFirst[i], files = post, files[:1]; i >= postsWithBytes {
			files = nil
		}
		writes.Go(func() error { return g.store.AddPost(ctx, post, files) })
	}

	user := 0
	for _, followees := range []int{20, 200, 2000} {
		g.readers[followees] = make([]reader, size.readers[followees])
		for i := range g.readers[followees] {
			r := &g.readers[followees][i]
			r.login, user = login(user), user+1
			writes.Go(func() (err error) {
				r.token, err = g.site.Accounts.SignUp(ctx, account.Newcomer{Login: r.login, Password: testenv.Password})
				return err
			})
			g.follow(b, &writes, r.login, followees, popular, newestFirst)
		}
	}
	for ; user < size.users; user++ {
		account := testenv.StoredUser(login(user))
		writes.Go(func() error {
			_, err := g.store.CreateUser(ctx, account)
			return err
		})
	}
	testenv.Check(b, writes.Wait())
	// Reads then come from files, as they mostly would, and no compaction runs beside them.
	g.node.Do("nodetool 1 flush")
	g.node.Do("nodetool 1 compact img2web")
	fmt.Printf("Loaded %d users and %d posts in %.0f s.\n", size.users, size.posts, time.Since(began).Seconds())
	return g
}

// follow gives a reader followees, and the timeline that push would have built.
func (g *graph) follow(b *testing.B, writes *errgroup.Group, reader blog.Login, count int, popular func() int, newestFirst []*blog.Post) {
	followees := map[blog.Login]bool{}
	for len(followees) < count {
		followees[login(popular())] = true
	}
	for author := range followees {
		writes.Go(func() error { return g.store.AddEdge(b.Context(), testenv.Subscription(reader, author)) })
	}
	for range timelineLength {
		next := slices.IndexFunc(newestFirst, func(post *blog.Post) bool { return followees[post.Author] })
		if next < 0 {
			return
		}
		post := newestFirst[next]
		newestFirst = newestFirst[next+1:]
		writes.Go(func() error { return g.store.PushToTimeline(b.Context(), reader, post) })
	}
}

// instance is a server under measurement.
type instance struct {
	*testenv.Server
	b       *testing.B
	metrics string
}

func (g *graph) flags(metrics string, more []string) []string {
	return slices.Concat(testenv.CassandraFlags(g.node.Config), []string{"--redis", g.redis.URL, "--metrics-listen", metrics}, more)
}

func (g *graph) serve(b *testing.B, flags ...string) *instance {
	metrics := testenv.FreeAddress(b)
	return &instance{Server: testenv.Serve(b, g.flags(metrics, flags)...), b: b, metrics: metrics}
}

func (g *graph) serveBaseline(b *testing.B, flags ...string) *instance {
	address, metrics := testenv.FreeAddress(b), testenv.FreeAddress(b)
	command := append([]string{testenv.Build(b, "./bench/baseline", "bench"), "--listen", address}, g.flags(metrics, flags)...)
	server := &testenv.Server{Process: testenv.NewProcess(b, address, command...).Start(), Client: testenv.NewClient(b, "http://"+address)}
	return &instance{Server: server, b: b, metrics: metrics}
}

func (i *instance) queries() float64 {
	return testenv.Metric(i.b, i.metrics, "img2web_cassandra_queries_total")
}

func (i *instance) as(token string) *testenv.Client { return i.With("Authorization", "Bearer "+token) }

// requests has one GET of path for each reader with that many followees.
func (g *graph) requests(path string, followees int) (requests [][]byte) {
	for _, r := range g.readers[followees] {
		requests = append(requests, get(path, r.token))
	}
	return requests
}

// mix is 60% feeds, 30% a user's posts and 10% posting.
func (g *graph) mix() (requests [][]byte) {
	for i, r := range g.readers[200] {
		requests = append(requests, slices.Repeat([][]byte{get(firstPage, r.token)}, 6)...)
		for j := range 3 {
			requests = append(requests, get(fmt.Sprintf("/users/%s/posts", login(3*i+j)), r.token))
		}
		requests = append(requests, upload(testenv.Noise(i, 48, 36), r.token))
	}
	return requests
}
