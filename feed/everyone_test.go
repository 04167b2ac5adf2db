package feed_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/testenv"
)

func TestEveryonePagesThroughAllPostsWhateverItsCacheCanHold(t *testing.T) {
	authors := blog.Logins{"ada", "bob", "muted"}
	site := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{CacheBytes: apptest.CacheBytes}, authors...)
	testenv.Check(t, site.Relations.Mute(t.Context(), "ada", "muted"))
	var want []blog.PostID
	for i := range 200 {
		post, files := testenv.StoredPost(authors[i%3], blog.NewPostID(time.Now().Add(-time.Duration(i)*time.Hour)), "", testenv.Picture(0))
		if testenv.Check(t, site.Posts.Insert(t.Context(), post, files)); post.Author != "muted" {
			want = append(want, post.ID)
		}
	}
	for _, cacheBytes := range []int64{0, 1000, apptest.CacheBytes} {
		feeds := feed.New(feed.Config{
			Store: site.Store, Accounts: site.Accounts, Visibility: site.Visibility, Caches: cache.Registry{Notices: site.Notices, Watch: server.NewMetrics().WatchCache},
			EveryoneBytes: cacheBytes,
			Listed:        func(context.Context) (blog.Logins, error) { return slices.Clone(authors), nil }, Now: time.Now, OnPage: site.Options.Metrics.CountPage,
		})
		var got []blog.PostID
		for query, more := (blog.PageQuery{Limit: 30}), true; more; query.Before = got[len(got)-1] {
			page, err := feeds.Page(cache.Allow(t.Context(), site.Notices), testenv.StoredUser("ada"), feed.Everyone, query)
			testenv.Check(t, err)
			for _, post := range page.Posts {
				got = append(got, post.ID)
			}
			more = page.HasOlder
		}
		if !slices.Equal(got, want) {
			t.Errorf("a cache of %d bytes gives %d posts, want these %d in order", cacheBytes, len(got), len(want))
		}
	}
}
