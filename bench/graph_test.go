//go:build bench

package bench

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mediocregopher/radix/v4"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/store"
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
	size    shape
	config  cassandra.Config
	store   *cassandra.Store
	site    *app.Site
	redis   *testenv.Redis
	readers map[int][]reader
	// withBytes has the newest posts. No first page reaches further.
	withBytes []*blog.Post
	// prolific draws an author, as often as they post.
	prolific func() int
}

const (
	pictureBytes   = 40_000
	timelineLength = 20
)

var thumbnail = blog.FileID{Rendition: blog.Thumbnail}

func login(user int) blog.Login { return blog.Login(fmt.Sprint("user", user)) }

// skewed draws users by Zipf's law, in an order of its own.
func skewed(random *rand.Rand, users int) func() int {
	order, rank := random.Perm(users), rand.NewZipf(random, 1.01, 10, uint64(users-1))
	return func() int { return order[rank.Uint64()] }
}

func loadGraph(b *testing.B, size shape) *graph {
	b.Setenv("GOGC", "") // The servers are measured as they come.
	began := time.Now()
	g := &graph{size: size, redis: testenv.StartRedis(b), readers: map[int][]reader{}}
	node := testenv.StartCluster(b, 1, "BENCH=1", "HEAP=4g", "THROWAWAY=1")
	g.config = node.Config
	_, err := cassandra.Migrate(b.Context(), g.config, 0)
	testenv.Check(b, err)
	g.store = testenv.OpenCassandra(b, g.config)
	testenv.Check(b, g.store.CreateTimelines(b.Context()))
	g.site = app.New(app.Backends{Store: g.store, Notices: &changes.Memory{}, Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory()}, app.Options{})

	random := rand.New(rand.NewPCG(1, 1))
	popular := skewed(random, size.users)
	g.prolific = skewed(random, size.users)
	var writes errgroup.Group
	writes.SetLimit(8)
	g.loadReaders(b, &writes, popular, g.loadPosts(b, &writes, random))
	for user := range size.users {
		writes.Go(func() error {
			_, err := g.store.CreateUser(b.Context(), testenv.StoredUser(login(user)))
			return err
		})
	}
	testenv.Check(b, writes.Wait())
	// Reads then come from files, as they mostly would, and no compaction runs beside them.
	node.Do("nodetool 1 flush")
	node.Do("nodetool 1 compact img2web")
	fmt.Printf("Loaded %d users and %d posts in %.0f s.\n", size.users, size.posts, time.Since(began).Seconds())
	return g
}

func (g *graph) loadPosts(b *testing.B, writes *errgroup.Group, random *rand.Rand) (newestFirst []*blog.Post) {
	now, picture, byAuthor := time.Now(), make([]byte, pictureBytes), map[blog.Login][]*blog.Post{}
	for i := range g.size.posts {
		id := blog.NewPostID(now.Add(-time.Duration(i+1) * time.Minute))
		post, files := testenv.StoredPost(login(g.prolific()), id, strings.Repeat("a caption ", random.IntN(12)), picture)
		asPhonePhoto(&post.Images[0])
		if newestFirst = append(newestFirst, post); i < min(g.size.posts/20, 2000) {
			g.withBytes = append(g.withBytes, post)
			writes.Go(func() error { return g.store.AddPost(b.Context(), post, files) })
		} else {
			byAuthor[post.Author] = append(byAuthor[post.Author], post)
		}
	}
	writes.Go(func() error { return g.store.LoadPointers(b.Context(), newestFirst) })
	for _, posts := range byAuthor {
		writes.Go(func() error { return g.store.LoadPosts(b.Context(), posts) })
	}
	return newestFirst
}

// asPhonePhoto gives an image the sizes and the details of one. Its original is never read, and is not stored.
func asPhonePhoto(image *blog.Image) {
	image.Full.ContentType, image.Full.Width, image.Full.Height = "image/jpeg", 1536, 2048
	image.Thumbnail.ContentType, image.Thumbnail.Width, image.Thumbnail.Height = "image/jpeg", 480, 640
	image.Original, image.OriginalMedia = blog.Format{ContentType: "image/heic", Width: 3024, Height: 4032, Bytes: 2 << 20, Sum: blog.Checksum{1}}, blog.InOwnStore
	image.Still, image.Details = true, blog.Details{
		TakenAt: "2025-07-08T09:10:11+02:00", Camera: "A phone", Lens: "Its back camera, 6.9 mm f/1.8", Exposure: "1/250", Aperture: 1.8, ISO: 80, FocalLength: 6.9,
	}.Encode()
}

// loadReaders gives each reader a token, followees, and the timelines that push would have built.
func (g *graph) loadReaders(b *testing.B, writes *errgroup.Group, popular func() int, newestFirst []*blog.Post) {
	ctx, lists := b.Context(), testenv.ConnectRedis(b, g.redis.URL)
	followers, user := map[blog.Login][]blog.Login{}, 0
	for _, count := range slices.Sorted(maps.Keys(g.size.readers)) {
		for range g.size.readers[count] {
			name, followees := login(user), map[blog.Login]bool{}
			user++
			for len(followees) < count {
				followees[login(popular())] = true
			}
			for author := range followees {
				followers[author] = append(followers[author], name)
			}
			var timeline []*blog.Post
			entries := []string{"timeline:" + string(name)}
			for i := 0; i < len(newestFirst) && len(timeline) < timelineLength; i++ {
				if post := newestFirst[i]; followees[post.Author] {
					timeline, entries = append(timeline, post), append(entries, string(post.Author)+" "+post.ID.String())
				}
			}
			g.readers[count] = append(g.readers[count], signIn(b, g.store, name))
			testenv.Check(b, lists.Try(ctx, radix.Cmd(nil, "RPUSH", entries...)))
			writes.Go(func() error { return g.store.PushToTimeline(ctx, name, timeline...) })
			writes.Go(func() error {
				return g.store.LoadList(ctx, blog.Subscription.From(name), slices.Collect(maps.Keys(followees)))
			})
		}
	}
	for author, all := range followers {
		writes.Go(func() error { return g.store.LoadList(ctx, blog.Subscription.To(author), all) })
	}
}

// signIn stores a token directly, since checking thousands of passwords would take minutes.
func signIn(b testing.TB, s store.Tokens, name blog.Login) reader {
	token := base64.RawURLEncoding.EncodeToString([]byte(name)) + ".BENCHMARKBENCHMARKBENCHMAR"
	id := blog.TokenID{Login: name, Hash: sha256.Sum256([]byte(token))}
	testenv.Check(b, s.AddToken(b.Context(), blog.Token{TokenID: id, ExpiresAt: time.Now().Add(blog.TokenLifetime)}))
	return reader{login: name, token: token}
}

// everyone returns all the readers, in the order of their numbers.
func (g *graph) everyone() (all []reader) {
	for _, count := range slices.Sorted(maps.Keys(g.readers)) {
		all = append(all, g.readers[count]...)
	}
	return all
}

// regulars returns the few readers with that many followees who keep a cache warm.
func (g *graph) regulars(followees int) []reader {
	return g.readers[followees][:min(500, len(g.readers[followees]))]
}

// credential is what a reader sends as a token. Push takes their login for one.
type credential func(reader) string

func withToken(r reader) string { return r.token }
func withLogin(r reader) string { return string(r.login) }

// gets has one GET of path for each reader.
func gets(path string, readers []reader, as credential) (requests [][]byte) {
	for _, r := range readers {
		requests = append(requests, get(path, as(r)))
	}
	return requests
}

// requests has one GET of path for each regular with that many followees.
func (g *graph) requests(path string, followees int) [][]byte {
	return gets(path, g.regulars(followees), withToken)
}
