//go:build bench

package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

const (
	expanded       = "&expand=author,reactions"
	likesPerSecond = 50
)

func init() {
	comparisons = append(comparisons,
		comparison{name: "everyone", writes: true, run: compareEveryone},
		comparison{name: "expand", writes: true, run: compareExpanded},
		comparison{name: "liked", writes: true, run: compareLikedPosts},
	)
}

func compareEveryone(b *testing.B, s *stage) {
	withPosts := func(name, path string) *scenario {
		requests := slices.Repeat(s.requests(path, 200), 4)
		for i, author := range s.regulars(200)[:len(requests)/200] {
			requests = append(requests, upload(testenv.Noise(i, 48, 36), author.token))
		}
		return &scenario{name: name + ", 200 pages to a post", server: s.cached, requests: requests}
	}
	warm, everyone := withPosts("Warm cache", firstPage), withPosts("Everyone", "/everyone?images=links")
	measure(b, warm, everyone)
	fmt.Printf("On %d authors, Everyone has %.2f times the throughput of a warm feed.\n", s.size.users, everyone.over(warm))
}

// compareExpanded sends likes only while the expanded page is measured, so that push does not pay for them.
func compareExpanded(b *testing.B, s *stage) {
	quiet := &scenario{name: "Expanded", server: s.cached, requests: s.requests(firstPage+expanded, 200)}
	busy := &scenario{name: "Expanded, while likes arrive", server: s.cached, requests: quiet.requests}
	pushed := s.pushed()
	quiet.load().eachOnce(b)
	pushed.load().saturate(b, *spell/4)
	s.likeDuring(b, func() { busy.load().saturate(b, *spell) })
	likes := 0
	for range *rounds {
		for _, each := range []*scenario{quiet, pushed} {
			each.tally(func() (int, time.Duration) { return each.load().saturate(b, *spell) })
		}
		likes += s.likeDuring(b, func() {
			busy.tally(func() (int, time.Duration) { return busy.load().saturate(b, *spell) })
		})
	}
	report(quiet, busy, pushed)
	fmt.Printf("With its authors and reactions a warm page is %.2f times push's bare page, and %.2f times while %.0f likes a second arrive.\n",
		quiet.over(pushed), busy.over(pushed), float64(likes)/busy.took.Seconds())
}

// likeDuring has the regulars like the newest posts, which are those on their pages, and returns how often they did.
func (s *stage) likeDuring(b *testing.B, work func()) (likes int) {
	ctx, stop := context.WithCancel(b.Context())
	var clock, likers sync.WaitGroup
	clock.Go(func() {
		for began := time.Now(); ctx.Err() == nil; likes++ {
			regulars, post := s.regulars(200), s.withBytes[rand.IntN(100)]
			liker := s.cached.as(regulars[rand.IntN(len(regulars))].token)
			likers.Go(func() {
				if answer := liker.Do(http.MethodPut, pathOf(post)+"/like"); answer.Status != http.StatusNoContent {
					b.Errorf("a like got %d: %s (error: %v)", answer.Status, answer.Body, answer.Err)
				}
			})
			time.Sleep(time.Until(began.Add(time.Duration(likes+1) * time.Second / likesPerSecond)))
		}
	})
	defer likers.Wait()
	defer clock.Wait()
	defer stop()
	work()
	return
}

func pathOf(post *blog.Post) string { return "/posts/" + string(post.Author) + "/" + post.ID.String() }

// compareLikedPosts reads a post with its numbers, and then its comments. No cache hides what that costs.
func compareLikedPosts(b *testing.B, s *stage) {
	people := make([]blog.Login, 200_000)
	if *small {
		people = people[:4000]
	}
	for i := range people {
		people[i] = login(i)
	}
	const togglers = 200
	posts := s.withBytes[len(s.withBytes)-4:]
	liked, toggled, abandoned := posts[1], posts[2], posts[3]
	var writes errgroup.Group
	writes.SetLimit(4)
	var clock blog.IDs
	load := func(post *blog.Post, logins []blog.Login, stand bool) {
		at := clock.Next(time.Now()).Time()
		for chunk := range slices.Chunk(logins, 2000) {
			writes.Go(func() error { return s.store.LoadLikes(b.Context(), post.Ref(), chunk, stand, at) })
		}
	}
	load(liked, people[:len(people)/2], true)
	load(abandoned, people, false)
	for range len(people) / togglers {
		load(toggled, people[:togglers], true)
		load(toggled, people[:togglers], false)
	}
	testenv.Check(b, writes.Wait())

	var scenarios []*scenario
	for i, name := range []string{
		"A fresh post",
		fmt.Sprintf("%d likes", len(people)/2),
		fmt.Sprintf("Liked and unliked %d times by %d people", len(people), togglers),
		fmt.Sprintf("Liked and unliked once by %d people", len(people)),
	} {
		began, path, reader := time.Now(), pathOf(posts[i]), s.regulars(200)[0]
		testenv.Check(b, s.site.Tallies.Recount(b.Context(), blog.CountKey{Subject: posts[i].Ref(), Of: blog.Likes}))
		recount := time.Since(began)
		var shown struct{ Likes int }
		s.plain.as(reader.token).Get(path + "?images=links" + expanded).Want(http.StatusOK).Decode(&shown)
		began = time.Now()
		s.plain.as(reader.token).Get(path + "/likes?limit=10").Want(http.StatusOK)
		fmt.Printf("%s: it shows %d likes. A recount takes %d ms, and listing ten who like it %d ms.\n", name, shown.Likes, recount.Milliseconds(), time.Since(began).Milliseconds())
		scenarios = append(scenarios, &scenario{
			name: name, server: s.plain, uncached: true,
			requests: [][]byte{get(path+"?images=links"+expanded, reader.token)},
			pictures: [][][]byte{{get(path+"/comments?limit=20", reader.token)}},
		})
	}
	measure(b, scenarios...)
	fresh := scenarios[0]
	fmt.Printf("The three cost a reader %.2f, %.2f and %.2f times what a fresh post does.\n", fresh.over(scenarios[1]), fresh.over(scenarios[2]), fresh.over(scenarios[3]))
}
