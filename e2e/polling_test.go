package e2e_test

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var polledPosts = flag.Int("polled", 1600, "with -long, how many posts the pollers must find; a multiple of 8")

// poller follows a list by the id of its newest item.
type poller struct {
	caller *testenv.Client
	// path ends with the name of the cursor.
	path, cursor string
	seen         map[string]bool
}

type polled struct{ ID string }

func newPoller(caller *testenv.Client, path, cursorName string) *poller {
	var first []polled
	caller.Get(path).Want(http.StatusOK).Decode(&first)
	return &poller{caller: caller, path: path + "&" + cursorName + "=", cursor: first[0].ID, seen: map[string]bool{}}
}

// poll reads all that is new. since_id gives the newest, so an app then fills the gap with max_id.
func (p *poller) poll() {
	path := p.path + p.cursor
	for below, isFirst := "", true; ; isFirst = false {
		var items []polled
		p.caller.Get(path + below).Want(http.StatusOK).Decode(&items)
		for _, item := range items {
			p.seen[item.ID] = true
		}
		if len(items) > 0 && isFirst {
			p.cursor = items[0].ID
		}
		if len(items) < 40 || !strings.Contains(path, "since_id") {
			return
		}
		below = "&max_id=" + items[len(items)-1].ID
	}
}

func TestPollingWhileAuthorsPostFlatOut(t *testing.T) {
	for name, start := range map[string]func(t *testing.T, flags ...string) []*testenv.Client{
		"embedded": func(t *testing.T, flags ...string) []*testenv.Client {
			return []*testenv.Client{testenv.Serve(t, append(flags, "--data", t.TempDir())...).Client}
		},
		"two instances": func(t *testing.T, flags ...string) []*testenv.Client {
			site := testenv.Deploy(t, append(flags, testenv.CassandraFlags(testenv.Keyspace(t))...)...)
			return []*testenv.Client{site.Instances[0].Client, site.Instances[1].Client}
		},
	} {
		t.Run(name, func(t *testing.T) {
			flags, posts := []string{"--rate-limit", "off", "--log-level", "warn"}, 240
			if *long {
				flags, posts = append(flags, "--media", testenv.StartS3(t).Setenv(t).Under("polling")), *polledPosts
			}
			pollWhilePosting(t, start(t, flags...), posts)
		})
	}
}

// pollWhilePosting has eight authors post, of whom half send an Idempotency-Key. Each post has a tag, and mentions the reader.
func pollWhilePosting(t *testing.T, instances []*testenv.Client, posts int) {
	const caption = "#sea @reader"
	reader := instances[0].SignUp("reader")
	var authors []*testenv.Client
	for i := range 8 {
		authors = append(authors, instances[i%len(instances)].SignUp(fmt.Sprint("author", i)))
		reader.Subscribe(authors[i].Login)
	}
	authors[0].Publish(caption)
	var pollers []*poller
	for i, list := range [][2]string{
		{"/feed?images=links&limit=100", "after"},
		{"/everyone?limit=100", "after"},
		{"/tags/sea?limit=100", "after"},
		{"/notifications?limit=100", "after"},
		{"/api/v1/timelines/home?limit=40", "min_id"},
		{"/api/v1/timelines/home?limit=40", "since_id"},
		{"/api/v1/timelines/public?limit=40", "since_id"},
		{"/api/v1/notifications?limit=40", "min_id"},
	} {
		pollers = append(pollers, newPoller(reader.At(instances[i%len(instances)].URL), list[0], list[1]))
	}

	var writers, readers sync.WaitGroup
	for i, author := range authors {
		writers.Go(func() {
			for post := range posts / len(authors) {
				if i%4 >= 2 {
					author = author.With("Idempotency-Key", fmt.Sprint(post))
				}
				author.Publish(caption)
			}
		})
	}
	var isDone atomic.Bool
	for _, p := range pollers {
		readers.Go(func() {
			for isLast, cursor := false, ""; !isLast || cursor != p.cursor; time.Sleep(20 * time.Millisecond) {
				isLast, cursor = isDone.Load(), p.cursor
				p.poll()
			}
		})
	}
	writers.Wait()
	isDone.Store(true)
	readers.Wait()
	for _, p := range pollers {
		if len(p.seen) != posts {
			t.Errorf("%s gave %d of %d", p.path, len(p.seen), posts)
		}
	}
}
