//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/testenv"
)

func comparePages(b *testing.B, s *stage) {
	someone, pageFile := s.readers[200][0], filepath.Join(b.TempDir(), "page.json")
	page := s.plain.as(someone.token).Get(firstPage).Want(http.StatusOK).Body
	testenv.Check(b, os.WriteFile(pageFile, page, 0o600))
	lists := s.serveBaseline(b, "--lists", "--page", pageFile)
	for _, caller := range []*testenv.Client{s.cached.as(someone.token), s.push.as(withLogin(someone)), lists.as(withLogin(someone))} {
		if !bytes.Equal(page, caller.Get(firstPage).Body) {
			b.Fatal("push, plain pull and the cache do not write the same page")
		}
	}
	warm, pull, pushed := s.warm(), s.pull(), s.pushed()
	listed := &scenario{name: "Push from Redis lists", server: lists, requests: pushed.requests, rate: 1000}
	few := &scenario{name: "Warm cache, 20 followees", server: s.cached, requests: s.requests(firstPage, 20)}
	many := &scenario{name: "Warm cache, 2,000 followees", server: s.cached, requests: s.requests(firstPage, 2000), rate: 1000}
	ceiling := &scenario{name: "Constant page", server: lists, requests: [][]byte{get("/constant", "")}}
	measure(b, warm, pushed, many, listed, few, pull, ceiling)
	fmt.Printf("The warm cache is %.2f times push, %.2f times push from Redis lists, %.0f times plain pull and %.0f%% of the ceiling. At 2,000 followees it is %.2f times push.\n",
		warm.over(pushed), warm.over(listed), warm.over(pull), 100*warm.over(ceiling), many.over(pushed))
}

func compareLimits(b *testing.B, s *stage) {
	free := &scenario{name: "Warm cache, limits off", server: s.serve(b, "--rate-limit", "off"), requests: s.requests(firstPage, 200)}
	asItComes := &scenario{name: "Warm cache, default flags", server: s.serve(b), requests: free.requests}
	measure(b, free, asItComes)
	fmt.Printf("With the default limits the warm cache keeps %.0f%%.\n", 100*asItComes.over(free))
}

// compareBlocks gives some readers 500 blocks and 500 mutes. They name nobody in the graph, so the pages stay as full.
func compareBlocks(b *testing.B, s *stage) {
	const readers = 40
	var strangers []blog.Login
	for i := range 1000 {
		strangers = append(strangers, login(s.size.users+i))
	}
	all, announce := s.readers[200], s.announcer(b)
	tied, free := all[len(all)-readers:], all[:readers]
	for _, r := range tied {
		testenv.Check(b, s.store.LoadList(b.Context(), blog.Block.From(r.login), strangers[:500]))
		testenv.Check(b, s.store.LoadList(b.Context(), blog.Mute.From(r.login), strangers[500:]))
		announce(blog.Change{Kind: blog.RelationshipsChanged, Login: r.login})
	}
	without := &scenario{name: "Warm cache, no blocks or mutes", server: s.cached, requests: gets(firstPage, free, withToken)}
	with := &scenario{name: "Warm cache, 1,000 blocks and mutes", server: s.cached, requests: gets(firstPage, tied, withToken)}
	measure(b, without, with)
	fmt.Printf("With 1,000 blocks and mutes the warm feed keeps %.0f%% of its throughput.\n", 100*with.over(without))
}

// announcer returns a function that tells every instance of a change.
func (g *graph) announcer(b *testing.B) func(blog.Change) {
	conn, err := redisconn.Open(g.redis.URL, g.config.Keyspace, testenv.Discard)
	testenv.Check(b, err)
	b.Cleanup(conn.Close)
	notices := changes.NewRedis(conn)
	b.Cleanup(notices.Close)
	return func(change blog.Change) { notices.Send(b.Context(), change) }
}

// compareCold sends one request at a time, since concurrent ones would warm the cache for each other.
func compareCold(b *testing.B, s *stage) {
	announce := s.announcer(b)
	plain := &scenario{name: "Plain pull, one at a time", server: s.plain}
	cold := &scenario{name: "Cold cache, one at a time", server: s.cached}
	pushed := &scenario{name: "Push, one at a time", server: s.push}
	for _, r := range s.readers[200][:100] {
		announce(blog.Change{Kind: blog.AnythingChanged})
		for each, as := range map[*scenario]credential{plain: withToken, cold: withToken, pushed: withLogin} {
			c := dial(b, each.server.Address)
			each.tally(func() (int, time.Duration) { return 1, c.timed(get(firstPage, as(r))) })
			c.Close()
		}
	}
	for _, each := range []*scenario{plain, cold, pushed} {
		fmt.Printf("%s: %.1f ms and %.0f queries a page.\n", each.name, 1000/each.perSecond(), each.queries/float64(each.answered))
	}

	announce(blog.Change{Kind: blog.AnythingChanged})
	scroll := func(server *instance) float64 {
		before, next := server.queries(), firstPage
		for page := 0; page < 100 && next != ""; page++ {
			next = server.as(s.readers[200][0].token).Get(next).Want(http.StatusOK).Link("next")
		}
		return server.queries() - before
	}
	without, with := scroll(s.plain), scroll(s.cached)
	fmt.Printf("Scrolling 100 pages from a cold cache takes %.0f queries, %.1f%% of plain pull's %.0f.\n", with, 100*with/without, without)
}
