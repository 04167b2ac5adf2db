package feed_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// expected sorts everything, and cuts the page from that.
func expected(visible []blog.PostID, query blog.PageQuery) (page []blog.PostID, hasOlder bool) {
	all := slices.SortedFunc(slices.Values(visible), func(a, b blog.PostID) int { return b.Compare(a) })
	if !query.After.IsZero() {
		all = slices.DeleteFunc(all, func(id blog.PostID) bool { return id.Compare(query.After) <= 0 })
		return all[max(0, len(all)-query.Limit):], len(all) > 0
	}
	if !query.Before.IsZero() {
		all = slices.DeleteFunc(all, func(id blog.PostID) bool { return id.Compare(query.Before) >= 0 })
	}
	all = all[min(query.Skip, len(all)):]
	return all[:min(query.Limit, len(all))], len(all) > query.Limit
}

func idsOf(page blog.Page) (ids []blog.PostID) {
	for _, post := range page.Posts {
		ids = append(ids, post.ID)
	}
	return ids
}

func add(ctx context.Context, s store.Store, author blog.Login, id blog.PostID) error {
	post, _ := testenv.StoredPost(author, id, "", nil)
	return s.AddPost(ctx, post, nil)
}

// drawGraph stores random authors and posts. It returns the ids that reader should see, and all ids.
func drawGraph(t *rapid.T, s store.Store, reader blog.Login) (visible, all []blog.PostID) {
	ctx := t.Context()
	var writes errgroup.Group
	for i := range rapid.IntRange(0, 7).Draw(t, "authors") {
		author := testenv.StoredUser(blog.Login(fmt.Sprint(reader, "-", i)))
		if rapid.IntRange(0, 7).Draw(t, "suspended") == 7 {
			author.Standing = blog.OnSuspension
		}
		followed, deletedShare := rapid.IntRange(0, 7).Draw(t, "ignored") < 7, rapid.SampledFrom([]int{0, 2, 9}).Draw(t, "tenths deleted")
		writes.Go(func() error {
			_, err := s.CreateUser(ctx, author)
			if followed {
				err = errors.Join(err, s.AddEdge(ctx, testenv.Subscription(reader, author.Login)))
			}
			return err
		})
		for range rapid.SampledFrom([]int{0, 1, 2, 3, 9, 45}).Draw(t, "posts") {
			// Few distinct times, so that many are equal.
			at := epoch.Add(time.Duration(rapid.IntRange(0, 12).Draw(t, "hour")) * time.Hour)
			id := blog.PostIDAt(at, [8]byte{1: rapid.Byte().Draw(t, "tail"), 6: byte(len(all) >> 8), 7: byte(len(all))})
			deleted := rapid.IntRange(0, 9).Draw(t, "deleted") < deletedShare
			post, _ := testenv.StoredPost(author.Login, id, "", nil)
			post.Visibility = rapid.SampledFrom(blog.Visibilities[:]).Draw(t, "visibility")
			if all = append(all, id); followed && author.IsActive() && !deleted && post.Visibility != blog.OnlyMe {
				visible = append(visible, id)
			}
			writes.Go(func() error {
				if err := s.AddPost(ctx, post, nil); err != nil || !deleted {
					return err
				}
				return s.DeletePost(ctx, author.Login, id)
			})
		}
	}
	if err := writes.Wait(); err != nil {
		t.Fatal(err)
	}
	return visible, all
}

func TestFeedsMatchASortOfEverything(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		running, round := app.New(apptest.Alone(s), app.Options{CacheBytes: apptest.CacheBytes}), 0
		testenv.Property(t, func(t *rapid.T) {
			round++
			reader := blog.Login(fmt.Sprint("reader", round))
			visible, all := drawGraph(t, s, reader)
			cursors := rapid.SampledFrom(append(all, blog.PostIDAt(epoch.Add(90*time.Minute), [8]byte{})))
			for i := range 8 {
				query := blog.PageQuery{Limit: rapid.IntRange(1, blog.MaxPageLimit).Draw(t, "limit")}
				if i == 7 {
					query.Limit = 1 + round%blog.MaxPageLimit // every size, over the rounds
				}
				switch rapid.SampledFrom([]string{"page_number", "before", "after"}).Draw(t, "paging") {
				case "page_number":
					query.Skip = query.Limit * rapid.IntRange(0, 6).Draw(t, "page")
				case "before":
					query.Before = cursors.Draw(t, "before")
				case "after":
					query.After = cursors.Draw(t, "after")
				}
				want, wantOlder := expected(visible, query)
				for name, ctx := range map[string]context.Context{"plain": t.Context(), "cached": cache.Allow(t.Context(), running.Notices)} {
					page, err := running.Feed.Page(ctx, testenv.StoredUser(reader), feed.Subscriptions, query)
					if err != nil || !slices.Equal(idsOf(page), want) || page.HasOlder != wantOlder {
						t.Fatalf("%s, %+v: got %v, older %v, %v; want %v, older %v", name, query, idsOf(page), page.HasOlder, err, want, wantOlder)
					}
				}
			}
		})
	})
}

// follow stores count posts by ten authors, of very different rates, whom "reader" follows.
func follow(t *testing.T, s store.Store, count int) (authors []blog.Login, newestFirst []blog.PostID) {
	for i := range 10 {
		authors = append(authors, blog.Login(fmt.Sprint("author", i)))
		_, err := s.CreateUser(t.Context(), testenv.StoredUser(authors[i]))
		testenv.Check(t, errors.Join(err, s.AddEdge(t.Context(), testenv.Subscription("reader", authors[i]))))
	}
	var writes errgroup.Group
	writes.SetLimit(16)
	for i := range count {
		id := blog.NewPostID(epoch.Add(-time.Duration(i) * time.Second))
		newestFirst = append(newestFirst, id)
		writes.Go(func() error { return add(t.Context(), s, authors[max(0, i%16-6)], id) })
	}
	testenv.Check(t, writes.Wait())
	return authors, newestFirst
}

func TestScrollingYieldsEachPostOnceWhileOthersArePosted(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		authors, want := follow(t, s, 5000)
		for _, cacheBytes := range []int64{0, apptest.CacheBytes} {
			running := app.New(apptest.Alone(s), app.Options{CacheBytes: cacheBytes})
			var got []blog.PostID
			for query, pages := (blog.PageQuery{Limit: 37}), 0; ; pages++ {
				var posting sync.WaitGroup
				posting.Go(func() {
					post, _ := testenv.StoredPost(authors[pages%len(authors)], blog.NewPostID(time.Now()), "", nil)
					if err := running.Posts.Insert(t.Context(), post, nil); err != nil {
						t.Error(err)
					}
				})
				page, err := running.Feed.Page(cache.Allow(t.Context(), running.Notices), testenv.StoredUser("reader"), feed.Subscriptions, query)
				posting.Wait()
				testenv.Check(t, err)
				if got = append(got, idsOf(page)...); !page.HasOlder {
					break
				}
				query.Before = got[len(got)-1]
			}
			if got = slices.DeleteFunc(got, func(id blog.PostID) bool { return id.Time().After(epoch) }); !slices.Equal(got, want) {
				t.Errorf("cache of %d bytes: scrolled through %d of the %d posts, or out of order", cacheBytes, len(got), len(want))
			}
		}
	})
}

func TestDeepPageByNumber(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	_, want := follow(t, s, 2600)
	running := app.New(apptest.Alone(s), app.Options{CacheBytes: apptest.CacheBytes})
	// Deeper than a chunk of skipping, and than a cached run may grow.
	for _, ctx := range []context.Context{t.Context(), cache.Allow(t.Context(), running.Notices)} {
		page, err := running.Feed.Page(ctx, testenv.StoredUser("reader"), feed.Subscriptions, blog.PageQuery{Limit: 100, Skip: 2500})
		if err != nil || !slices.Equal(idsOf(page), want[2500:]) || page.HasOlder {
			t.Errorf("got %d posts, older %v, %v", len(page.Posts), page.HasOlder, err)
		}
	}
}

// watchedStore counts post queries, and fails those for one author.
type watchedStore struct {
	store.Store
	mu      sync.Mutex
	queries int
	failing blog.Login
}

func (w *watchedStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	w.mu.Lock()
	w.queries++
	w.mu.Unlock()
	if author == w.failing {
		return nil, errors.New("no replica answers")
	}
	return w.Store.Posts(ctx, author, span)
}

func TestFolloweeThatCannotBeReadFailsThePage(t *testing.T) {
	s := &watchedStore{Store: testenv.OpenSQLite(t, t.TempDir()), failing: "author7"}
	follow(t, s, 50)
	if _, err := app.New(apptest.Alone(s), app.Options{}).Feed.Page(t.Context(), testenv.StoredUser("reader"), feed.Subscriptions, blog.PageQuery{Limit: 1}); blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("got %v, want an outage", err)
	}
}

func TestFeedsStayRightWhenTheDirectoryFillsUp(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	authors, want := follow(t, s, 40)
	for i := range 45 {
		testenv.Check(t, s.AddEdge(t.Context(), testenv.Subscription("rival", blog.Login(fmt.Sprint("stranger", i)))))
	}
	// Its authorIndex has room for either reader's followees, and not for both.
	running := app.New(apptest.Alone(s), app.Options{CacheBytes: 46_000})
	for i := range 20 {
		for _, reader := range []blog.Login{"reader", "reader", "rival"}[:2+i%2] {
			page, err := running.Feed.Page(cache.Allow(t.Context(), running.Notices), testenv.StoredUser(reader), feed.Subscriptions, blog.PageQuery{Limit: 2})
			if err != nil || reader == "reader" && !slices.Equal(idsOf(page), want[:2]) {
				t.Fatalf("round %d: got %v, %v; want %v", i, idsOf(page), err, want[:2])
			}
		}
		post, _ := testenv.StoredPost(authors[i%len(authors)], blog.NewPostID(epoch.Add(time.Duration(i+1)*time.Hour)), "", nil)
		testenv.Check(t, running.Posts.Insert(t.Context(), post, nil))
		want = slices.Insert(want, 0, post.ID)
	}
}

func TestWarmPageQueriesOnlyWhoChanged(t *testing.T) {
	s := &watchedStore{Store: testenv.OpenSQLite(t, t.TempDir())}
	follow(t, s, 200)
	running := app.New(apptest.Alone(s), app.Options{CacheBytes: apptest.CacheBytes})
	queries := func() int {
		s.queries = 0
		_, err := running.Feed.Page(cache.Allow(t.Context(), running.Notices), testenv.StoredUser("reader"), feed.Subscriptions, blog.PageQuery{Limit: 10})
		testenv.Check(t, err)
		return s.queries
	}
	queries()
	warm := queries()
	testenv.Check(t, running.Notices.Publish(t.Context(), blog.Change{Kind: blog.PostChanged, Login: "author9"}))
	if afterChange := queries(); warm != 0 || afterChange != 1 {
		t.Errorf("%d queries when warm and %d after a change, want 0 and 1", warm, afterChange)
	}
}

func TestHiddenPostsCostNoMoreToStepOverThanDeletedOnes(t *testing.T) {
	queriesPast := func(hide func(*blog.Post)) (cold, warm int) {
		s := &watchedStore{Store: testenv.OpenSQLite(t, t.TempDir())}
		authors, want := follow(t, s, 1)
		for i := range 3000 {
			post, _ := testenv.StoredPost(authors[0], blog.NewPostID(epoch.Add(time.Duration(i+1)*time.Second)), "", nil)
			hide(post)
			testenv.Check(t, s.AddPost(t.Context(), post, nil))
		}
		site := apptest.Services(t, s, app.Options{CacheBytes: apptest.CacheBytes})
		for _, queries := range []*int{&cold, &warm} {
			s.queries = 0
			page, err := site.Feed.Page(cache.Allow(t.Context(), site.Notices), testenv.StoredUser("reader"), feed.Subscriptions, blog.PageQuery{Limit: 10})
			if *queries = s.queries; err != nil || !slices.Equal(idsOf(page), want) {
				t.Fatalf("got %v, %v; want %v", idsOf(page), err, want)
			}
		}
		return cold, warm
	}
	deleted, _ := queriesPast(func(post *blog.Post) { post.Deleted = true })
	cold, warm := queriesPast(func(post *blog.Post) { post.Visibility = blog.OnlyMe })
	if cold > deleted || cold > 30 || warm > 0 {
		t.Errorf("hidden posts took %d queries and then %d, and deleted ones %d", cold, warm, deleted)
	}
}
