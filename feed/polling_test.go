package feed_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// overtaken runs between once: after author0's posts have been read, and before author1's are.
type overtaken struct {
	store.Store
	between func()
	once    sync.Once
	passed  chan struct{}
}

func (o *overtaken) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	switch author {
	case "author0":
		defer o.once.Do(func() { o.between(); close(o.passed) })
	case "author1":
		<-o.passed
	}
	return o.Store.Posts(ctx, author, span)
}

func TestPageNeverShowsALaterPostWithoutAnEarlierOne(t *testing.T) {
	for name, after := range map[string]blog.PostID{"first page": {}, "after": blog.NewPostID(epoch)} {
		for _, cacheBytes := range []int64{0, apptest.CacheBytes} {
			s := &overtaken{Store: testenv.OpenSQLite(t, t.TempDir()), passed: make(chan struct{})}
			follow(t, s, 0)
			running := app.New(apptest.Alone(s), app.Options{CacheBytes: cacheBytes})
			var want []blog.PostID
			s.between = func() {
				for _, author := range []blog.Login{"author0", "author1"} {
					post, _ := testenv.StoredPost(author, blog.NewPostID(time.Now()), "", nil)
					if err := running.Posts.Insert(t.Context(), post, nil); err != nil {
						t.Error(err)
					}
					want = slices.Insert(want, 0, post.ID)
				}
			}
			page, err := running.Feed.Page(cache.Allow(t.Context(), running.Notices), testenv.StoredUser("reader"), feed.Subscriptions, blog.PageQuery{Limit: 10, After: after})
			if err != nil || !slices.Equal(idsOf(page), want) {
				t.Errorf("%s, cache of %d bytes: got %v, %v; want %v", name, cacheBytes, idsOf(page), err, want)
			}
		}
	}
}

func TestSettledLeavesOutTheLastSeconds(t *testing.T) {
	running := apptest.Embedded(t, app.Options{Now: func() time.Time { return epoch }})
	ada := running.SignUp("ada")
	ada.Subscribe("ada")
	var ids []string
	for caption, age := range []time.Duration{time.Hour, 11 * time.Second, 9 * time.Second} {
		post, _ := testenv.StoredPost("ada", blog.NewPostID(epoch.Add(-age)), string(rune('a'+caption)), nil)
		testenv.Check(t, running.Posts.Insert(t.Context(), post, nil))
		ids = append(ids, post.ID.String())
	}
	for query, want := range map[string]int{
		"after=" + ids[0]: 2, "settled=false&after=" + ids[0]: 2, "settled=true&after=" + ids[0]: 1, "settled=true&after=" + ids[1]: 0,
		"settled=true": 2, "settled=true&before=" + ids[1]: 1,
	} {
		for _, path := range []string{"/feed?images=links&", "/users/ada/posts?"} {
			if got := ada.Get(path + query); len(got.Posts()) != want {
				t.Errorf("%s%s shows %q, want %d posts", path, query, got.Captions(), want)
			}
		}
	}
	ada.Get("/feed?settled=soon").WantProblem(400, "invalid_parameter")
}

// stalled holds author0's posts back until they are let go.
type stalled struct {
	store.Store
	begun, letGo chan struct{}
}

func (s stalled) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	if post.Author == "author0" {
		close(s.begun)
		<-s.letGo
	}
	return s.Store.AddPost(ctx, post, files)
}

func TestPollsStopBelowAWriteThatIsStuck(t *testing.T) {
	t.Parallel()
	s := stalled{Store: testenv.OpenSQLite(t, t.TempDir()), begun: make(chan struct{}), letGo: make(chan struct{})}
	site := apptest.Serve(t, apptest.Alone(s), app.Options{CacheBytes: apptest.CacheBytes})
	slow, quick, reader, other := site.Member("author0"), site.Member("author1"), site.Member("reader"), site.Member("other")
	reader.Subscribe("author0", "author1")
	other.Subscribe("author1")
	poll := "/feed?images=links&after=" + quick.Publish("first").ID
	var posting sync.WaitGroup
	posting.Go(func() { slow.Publish("slow") })
	<-s.begun
	quick.Publish("quick")

	firstPage := reader.Get("/feed?images=links")
	got := []string{firstPage.Captions(), reader.Get(poll).Captions(), other.Get(poll).Captions()}
	close(s.letGo)
	posting.Wait()
	got = append(got, reader.Get(poll).Captions(), reader.Get(firstPage.Link("prev")).Captions())
	if want := []string{"quick first", "", "quick", "quick slow", "quick slow"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
