package e2e_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// poller follows a feed with after=.
type poller struct {
	query string
	seen  map[blog.PostID]bool
	// cursors has the newest post of each answer that had any.
	cursors []blog.PostID
}

func (p *poller) poll(t *testing.T, reader *testenv.Client) {
	posts := reader.Get("/feed?images=links&limit=100&after=" + p.cursors[len(p.cursors)-1].String() + p.query).Posts()
	for i, post := range posts {
		id, err := blog.ParsePostID(post.ID)
		testenv.Check(t, err)
		if p.seen[id] = true; i == 0 {
			p.cursors = append(p.cursors, id)
		}
	}
}

func TestPollingWhileAuthorsPostFlatOut(t *testing.T) {
	t.Parallel() // It waits for posts to settle.
	site := testenv.Deploy(t, append(testenv.CassandraFlags(testenv.Keyspace(t)), "--rate-limit", "off", "--log-level", "warn")...)
	reader := site.SignUp("reader")
	var authors []*testenv.Client
	for i := range 8 {
		authors = append(authors, site.SignUp(fmt.Sprint("author", i)))
		reader.Subscribe(authors[i].Login)
	}
	start := []blog.PostID{blog.NewPostID(time.Now())}
	prompt := &poller{seen: map[blog.PostID]bool{}, cursors: start}
	settled := &poller{query: "&settled=true", seen: map[blog.PostID]bool{}, cursors: slices.Clone(start)}

	type span struct{ sent, acknowledged time.Time }
	var mu sync.Mutex
	posts, length := map[blog.PostID]span{}, 2*time.Second
	if *long {
		length = blog.SettlingTime + 3*time.Second
	}
	posting, stop := context.WithTimeout(t.Context(), length)
	defer stop()
	var writers sync.WaitGroup
	for _, author := range authors {
		writers.Go(func() {
			for posting.Err() == nil {
				sent := time.Now()
				id, _ := blog.ParsePostID(author.Publish("").ID)
				mu.Lock()
				posts[id] = span{sent, time.Now()}
				mu.Unlock()
			}
		})
	}
	for posting.Err() == nil {
		prompt.poll(t, reader)
		settled.poll(t, reader)
	}
	writers.Wait()
	newest := slices.MaxFunc(slices.Collect(maps.Keys(posts)), blog.PostID.Compare)
	testenv.Eventually(t, "the newest post", func() bool {
		prompt.poll(t, reader)
		settled.poll(t, reader)
		return prompt.seen[newest] && settled.seen[newest]
	})

	for id, missed := range posts {
		if !settled.seen[id] {
			t.Errorf("settled=true skipped %s", id)
		}
		passed, _ := slices.BinarySearchFunc(prompt.cursors, id, blog.PostID.Compare)
		if shown := prompt.cursors[passed]; !prompt.seen[id] && missed.acknowledged.Before(posts[shown].sent) {
			t.Errorf("after= skipped %s, which was acknowledged before %s was sent", id, shown)
		}
	}
	t.Logf("of %d posts, after= passed over %d that were still being written, and settled=true %d", len(posts), len(posts)-len(prompt.seen), len(posts)-len(settled.seen))
}
