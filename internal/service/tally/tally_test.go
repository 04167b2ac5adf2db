package tally_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var followers = blog.FollowersOf("ada")

func subscribe(t *testing.T, s store.Store, readers ...blog.Login) {
	for _, reader := range readers {
		testenv.Check(t, s.AddEdge(t.Context(), testenv.Subscription(reader, "ada")))
	}
}

func wantFollowers(t *testing.T, site *app.Site, when string, want int) {
	t.Helper()
	numbers, err := site.Tallies.Of(cache.Allow(t.Context(), site.Notices), []blog.PostRef{followers.Subject})
	testenv.Check(t, err)
	if got := numbers[0][blog.Followers]; got != want {
		t.Errorf("%s, there are %d followers, want %d", when, got, want)
	}
}

func TestASmallNumberIsExactAtOnceHoweverOftenItIsTold(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		site := apptest.Services(t, s, app.Options{CacheBytes: apptest.CacheBytes}, "ada", "bob", "eve", "sam")
		wantFollowers(t, site, "at first", 0)
		subscribe(t, s, "ada", "bob", "eve", "sam")
		for range 2 {
			site.Tallies.Changed(t.Context(), followers)
			wantFollowers(t, site, "without herself", 3)
		}
		testenv.Check(t, site.Accounts.SetSuspended(t.Context(), blog.Operator, "sam", true))
		wantFollowers(t, site, "with one suspended", 2)
		testenv.Check(t, site.Tallies.RecountWithout(t.Context(), "eve", followers))
		wantFollowers(t, site, "with one leaving", 1)
	})
}

func TestALargeNumberIsCountedBeforeItsServiceCloses(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	site := apptest.Services(t, s, app.Options{}, "ada")
	for i := range 600 {
		subscribe(t, s, blog.Login(fmt.Sprint("reader", i)))
	}
	site.Tallies.Changed(t.Context(), followers)
	testenv.Check(t, site.Tallies.Close())
	wantFollowers(t, site, "after closing", 600)
}

// failingStore fails the first count that it is to store.
type failingStore struct {
	store.Store
	hasFailed atomic.Bool
}

func (s *failingStore) PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error {
	if !s.hasFailed.Swap(true) {
		return errors.New("no quorum")
	}
	return s.Store.PutCount(ctx, key, count, began)
}

func TestACountThatFailedIsStillOwed(t *testing.T) {
	s := &failingStore{Store: testenv.OpenSQLite(t, t.TempDir())}
	site := apptest.Services(t, s, app.Options{}, "ada")
	subscribe(t, s, "bob")
	site.Tallies.Changed(t.Context(), followers)
	testenv.Check(t, site.Tallies.Settle())
	wantFollowers(t, site, "after settling", 1)
}
