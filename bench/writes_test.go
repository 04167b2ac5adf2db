//go:build bench

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// compareLongTail draws readers evenly from all users while posts arrive, which push must copy to each follower.
func compareLongTail(b *testing.B, s *stage) {
	everyone, lists := s.everyone(), s.serveBaseline(b, "--lists")
	s.announcer(b)(blog.Change{Kind: blog.AnythingChanged})
	first := &scenario{name: "Each reader's first page, from a cold cache", server: s.cached, requests: gets(firstPage, everyone, withToken)}
	firstPushed := &scenario{name: "Each reader's first page, push", server: s.push, requests: gets(firstPage, everyone, withLogin)}
	firstListed := &scenario{name: "Each reader's first page, push from Redis lists", server: lists, requests: firstPushed.requests}
	for _, each := range []*scenario{first, firstPushed, firstListed} {
		each.tally(func() (int, time.Duration) { return len(everyone), each.load().eachOnce(b) })
	}
	report(first, firstPushed, firstListed)

	var authors []reader
	for range 1000 {
		authors = append(authors, everyone[s.prolific()%len(everyone)])
	}
	for _, pagesToAPost := range []int{200, 20} {
		mixed := func(name string, server *instance, as credential) *scenario {
			requests := slices.Repeat(gets(firstPage, everyone, as), pagesToAPost*len(authors)/len(everyone))
			for i, author := range authors {
				requests = append(requests, upload(testenv.Noise(i, 48, 36), as(author)))
			}
			// The first pages above have warmed it.
			return &scenario{name: fmt.Sprintf("%s, %d pages to a post", name, pagesToAPost), server: server, requests: requests, uncached: true}
		}
		cached, pushed, listed := mixed("Long tail", s.cached, withToken), mixed("Push", s.push, withLogin), mixed("Push from Redis lists", lists, withLogin)
		measure(b, cached, pushed, listed)
		fmt.Printf("At %d pages to a post the long tail has %.2f times the throughput of push, and %.2f times that of push from Redis lists.\n",
			pagesToAPost, cached.over(pushed), cached.over(listed))
	}
}

// mix is 60% feeds, 30% a user's posts and 10% posting.
func (g *graph) mix() (requests [][]byte) {
	for i, r := range g.regulars(200) {
		requests = append(requests, slices.Repeat([][]byte{get(firstPage, r.token)}, 6)...)
		for j := range 3 {
			requests = append(requests, get(fmt.Sprintf("/users/%s/posts", login(3*i+j)), r.token))
		}
		requests = append(requests, upload(testenv.Noise(i, 48, 36), r.token))
	}
	return requests
}

func compareFollowers(b *testing.B, s *stage) {
	var fans []blog.Login
	for fan := range 100_000 {
		fans = append(fans, blog.Login(fmt.Sprint("fan", fan)))
	}
	testenv.Check(b, s.store.LoadList(b.Context(), blog.Subscription.To("famous"), fans))
	requests, latencies, c := map[blog.Login][]byte{}, map[blog.Login][]time.Duration{}, dial(b, s.cached.Address)
	defer c.Close()
	for _, author := range []blog.Login{"famous", "unknown"} {
		_, err := s.store.CreateUser(b.Context(), testenv.StoredUser(author))
		testenv.Check(b, err)
		requests[author] = upload(testenv.Noise(0, 48, 36), signIn(b, s.store, author).token)
	}
	const posts = 500
	before := s.cached.queries()
	for range posts {
		for author, request := range requests {
			latencies[author] = append(latencies[author], c.timed(request))
		}
	}
	fmt.Printf("A post takes %.2f ms with 100,000 followers and %.2f ms with none (medians), and %.2f queries.\n",
		percentile(latencies["famous"], 50), percentile(latencies["unknown"], 50), (s.cached.queries()-before)/(2*posts))
}
