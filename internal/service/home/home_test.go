package home_test

import (
	"testing"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/testenv"
)

func TestASharedHomeHasEveryonesPostsAndTheFeedsInOneOrder(t *testing.T) {
	apptest.OnEachStore(t, app.Options{SharedHome: true}, func(t *testing.T, s *apptest.Site) {
		ada, bob, eve := s.Member("ada"), s.Member("bob"), s.Member("eve")
		ada.Subscribe("bob")
		first := eve.Publish("1")
		bob.Publish("2")
		bob.Upload(testenv.Picture(1), "caption", "3", "visibility", "followers").Post()
		eve.Upload(testenv.Picture(1), "caption", "hidden", "visibility", "followers").Post()
		ada.Upload(testenv.Picture(1), "caption", "4", "visibility", "me").Post()
		eve.Publish("5")

		list, read := s.Home.Of(t.Context(), testenv.StoredUser("ada")), ""
		page := func(query blog.PageQuery) blog.Page {
			found, err := list(query)
			testenv.Check(t, err)
			for _, post := range found.Posts {
				read += post.Caption
			}
			read += " "
			return found
		}
		for query := (blog.PageQuery{Limit: 2}); ; {
			if query.Before = page(query).Older(); query.Before.IsZero() {
				break
			}
		}
		after, err := blog.ParsePostID(first.ID)
		testenv.Check(t, err)
		page(blog.PageQuery{Limit: 2, After: page(blog.PageQuery{Limit: 2, After: after}).Newest()})
		if want := "54 32 1 32 54 "; read != want {
			t.Errorf("the pages are %q, want %q", read, want)
		}

		var statuses []any
		ada.Get("/api/v1/timelines/home").Want(200).Decode(&statuses)
		if feed := ada.Get("/feed").Captions(); feed != "3 2" || len(statuses) != 5 {
			t.Errorf("the feed is %q, and an app's home has %d posts", feed, len(statuses))
		}
	})
}

func TestJumpingToAMonthTakesNoMoreQueriesThanAFirstPage(t *testing.T) {
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "reader", "a", "b", "c", "d", "e", "f", "g", "h")
	start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for i, author := range "abcdefgh" {
		testenv.Check(t, s.Store.AddEdge(t.Context(), testenv.Subscription("reader", blog.Login(author))))
		for week := range 100 {
			post, files := testenv.StoredPost(blog.Login(author), blog.NewPostID(start.AddDate(0, 0, 7*week).Add(time.Duration(i)*time.Hour)), "", []byte("x"))
			testenv.Check(t, s.Store.AddPost(t.Context(), post, files))
		}
	}
	coldQueries := func(query blog.PageQuery) (queries int) {
		notices := &changes.Memory{}
		cold := feed.New(feed.Config{
			Store: s.Store, Accounts: s.Accounts, Visibility: s.Visibility, Notices: notices, CacheBytes: apptest.CacheBytes,
			Caches: cache.Registry{Notices: notices, Watch: func(string, func() cache.Usage) {}}, OnPage: func(n int) { queries += n },
		})
		page, err := cold.Page(t.Context(), testenv.StoredUser("reader"), feed.Home, query)
		testenv.Check(t, err)
		if len(page.Posts) != query.Limit {
			t.Fatalf("the page has %d posts", len(page.Posts))
		}
		return queries
	}
	jump := blog.PageQuery{Limit: 10}
	jump.JumpTo(start.AddDate(0, 3, 0))
	if first, jumped := coldQueries(blog.PageQuery{Limit: 10}), coldQueries(jump); jumped > first {
		t.Errorf("a first page takes %d queries, and a jump %d", first, jumped)
	}
}
