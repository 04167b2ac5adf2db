package e2e_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// pairState is how two people stand: the first's block and like, and each one's subscription to the other.
type pairState struct{ follows, isFollowed, blocks, likes bool }

// pair is two people, whom only one script touches. It stops at a request that gets no answer, so that no retry mends anything.
type pair struct {
	a, b *testenv.Client
	post testenv.Post
	// possible has the state after the last answer, and after the request that got none.
	possible []pairState
}

// step makes one change that the pair's state allows, and reports whether it was answered.
func (p *pair) step(t *testing.T, choice int) bool {
	before, next := p.possible[0], p.possible[0]
	toggle := func(state *bool, on, off string) string {
		if *state = !*state; *state {
			return on
		}
		return off
	}
	var answer *testenv.Response
	switch {
	case before.blocks || choice == 0:
		next.follows, next.isFollowed = false, false
		answer = p.a.Do(toggle(&next.blocks, "PUT", "DELETE"), "/blocks/"+p.b.Login)
	case choice == 1:
		answer = p.a.Do(toggle(&next.likes, "PUT", "DELETE"), p.post.Path()+"/like")
	case choice == 2:
		answer = p.a.Do("POST", toggle(&next.follows, "/subscribe", "/unsubscribe"), "username", p.b.Login)
	default:
		answer = p.b.Do("POST", toggle(&next.isFollowed, "/subscribe", "/unsubscribe"), "username", p.a.Login)
	}
	if p.possible = []pairState{next}; !isAnswered(t, answer) {
		p.possible = append(p.possible, before)
	}
	return len(p.possible) == 1
}

func isAnswered(t *testing.T, answer *testenv.Response) bool {
	if answer.Err == nil && answer.Status >= http.StatusBadRequest {
		t.Errorf("status %d: %s", answer.Status, answer.Body)
	}
	return answer.Err == nil
}

func has(list *testenv.Response, login string) bool {
	return bytes.Contains(list.Body, []byte(`"login":"`+login+`"`))
}

// fault reads each thing from both its ends.
func (p *pair) fault(stranger *testenv.Client) string {
	list := func(of *testenv.Client, name string) *testenv.Response {
		return stranger.Get("/users/" + of.Login + "/" + name)
	}
	seen := pairState{
		follows: has(list(p.a, "subscriptions"), p.b.Login), isFollowed: has(list(p.b, "subscriptions"), p.a.Login),
		blocks: has(p.a.Get("/blocks"), p.b.Login), likes: has(stranger.Get(p.post.Path()+"/likes"), p.a.Login),
	}
	otherEnd := pairState{
		follows: has(list(p.b, "followers"), p.a.Login), isFollowed: has(list(p.a, "followers"), p.b.Login),
		blocks: p.b.Get("/users/"+p.a.Login+"/posts").Status == http.StatusForbidden,
		likes:  bytes.Contains(p.a.Get(p.post.Path()+"?expand=reactions").Body, []byte(`"liked":true`)),
	}
	isShown := func(state pairState) bool {
		state.likes = state.likes && !state.blocks
		return state == seen
	}
	if seen != otherEnd || !slices.ContainsFunc(p.possible, isShown) {
		return fmt.Sprintf("%s and %s stand as %+v, and from the other end as %+v; want one of %+v", p.a.Login, p.b.Login, seen, otherEnd, p.possible)
	}
	return ""
}

// doomed is an account or a post that is to be deleted.
type doomed struct {
	owner      *testenv.Client
	path       string
	posts      []testenv.Post
	isAnswered bool
}

func (d *doomed) fault(stranger *testenv.Client, media string) string {
	isGone := stranger.Get(d.path).Status == http.StatusNotFound
	if d.isAnswered && !isGone {
		return d.path + " is still there"
	}
	// Its owner made two posts, of two files each.
	want := 4
	if isGone {
		want -= 2 * len(d.posts)
	}
	if files, _ := filepath.Glob(filepath.Join(media, "*", fmt.Sprintf("%x", d.owner.Login), "*")); len(files) != want {
		return fmt.Sprintf("%s is gone: %t, and its owner has the files %q", d.path, isGone, files)
	}
	return ""
}

// numbersFault compares each number with the list that it counts.
func numbersFault(stranger *testenv.Client, post testenv.Post) string {
	var numbers struct{ Followers, Likes int }
	stranger.Get("/users/" + post.Login).Decode(&numbers)
	stranger.Get(post.Path() + "?expand=reactions").Decode(&numbers)
	followers, likers := stranger.Get("/users/"+post.Login+"/followers").Logins(), stranger.Get(post.Path()+"/likes").Logins()
	if numbers.Followers != len(strings.Fields(followers)) || numbers.Likes != len(strings.Fields(likers)) {
		return fmt.Sprintf("%s has the numbers %+v, the followers %q and the likers %q", post.Login, numbers, followers, likers)
	}
	return ""
}

// killedSite is what the test has made, and the scripts that are still to run on it.
type killedSite struct {
	posts   []testenv.Post
	pairs   []*pair
	doomed  []*doomed
	scripts []func() (answered bool)
}

func newKilledSite(t *testing.T, server *testenv.Server, random *rand.Rand) *killedSite {
	site := &killedSite{}
	var people []*testenv.Client
	for i := range 32 {
		person := server.SignUp(fmt.Sprint("person", i))
		post := person.Publish("")
		for _, earlier := range people {
			p, choices := &pair{a: earlier, b: person, post: post, possible: []pairState{{}}}, slices.Concat(random.Perm(4), random.Perm(4))
			site.pairs = append(site.pairs, p)
			site.scripts = append(site.scripts, func() bool { return !slices.ContainsFunc(choices, func(choice int) bool { return !p.step(t, choice) }) })
		}
		people, site.posts = append(people, person), append(site.posts, post)
	}
	for i := range 120 {
		owner, liked := server.SignUp(fmt.Sprint("leaver", i)), site.posts[i%len(people)]
		d := &doomed{owner: owner, path: "/users/" + owner.Login, posts: []testenv.Post{owner.Publish("#sea"), owner.Publish("")}}
		if i%2 == 0 {
			d.path, d.posts = d.posts[0].Path(), d.posts[:1]
		}
		owner.Subscribe(liked.Login)
		owner.Like(liked)
		site.doomed = append(site.doomed, d)
		site.scripts = append(site.scripts, func() bool {
			d.isAnswered = isAnswered(t, d.owner.Do("DELETE", d.path))
			return d.isAnswered
		})
	}
	random.Shuffle(len(site.scripts), reflect.Swapper(site.scripts))
	return site
}

func (s *killedSite) faults(stranger *testenv.Client, media string) (faults []string) {
	for _, p := range s.pairs {
		faults = append(faults, p.fault(stranger))
	}
	for _, d := range s.doomed {
		faults = append(faults, d.fault(stranger, media))
	}
	for _, post := range s.posts {
		faults = append(faults, numbersFault(stranger, post))
	}
	return slices.DeleteFunc(faults, func(fault string) bool { return fault == "" })
}

func TestAKilledServerMendsItselfWithNoCommand(t *testing.T) {
	skipUnlessLong(t)
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		media, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
		server := testenv.Serve(t, append(flags, "--auth", "gateway", "--rate-limit", "off", "--media", media)...)
		site := newKilledSite(t, server, random)
		scripts, kills := make(chan func() bool, len(site.scripts)), 0
		for _, script := range site.scripts {
			scripts <- script
		}
		for close(scripts); len(scripts) > 0 && kills < 25; kills++ {
			var clients sync.WaitGroup
			for range 12 {
				clients.Go(func() {
					for script := range scripts {
						if !script() {
							return
						}
					}
				})
			}
			time.Sleep(time.Duration(30+random.IntN(120)) * time.Millisecond)
			server.Kill()
			clients.Wait()
			server.Start()
		}

		restarted := time.Now()
		faults := site.faults(server.Client, media)
		t.Logf("after %d kills, %d things are wrong at first", kills, len(faults))
		for len(faults) > 0 && time.Since(restarted) < 2*time.Minute {
			time.Sleep(2 * time.Second)
			faults = site.faults(server.Client, media)
		}
		t.Logf("the last look ended %v after the restart", time.Since(restarted).Round(time.Second))
		for _, fault := range faults {
			t.Error(fault)
		}
	})
}
