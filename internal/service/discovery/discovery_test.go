package discovery_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestEveryonePagesThroughAllPostsWhateverItsCacheCanHold(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		authors := blog.Logins{"ada", "bob", "muted"}
		writer := apptest.Services(t, s, app.Options{}, authors...)
		testenv.Check(t, writer.Relations.Mute(t.Context(), "ada", "muted"))
		var want []blog.PostID
		for i := range 300 {
			post, files := testenv.StoredPost(authors[i%3], blog.NewPostID(time.Now().Add(-time.Duration(i+1)*time.Hour)), "", testenv.Picture(0))
			if testenv.Check(t, writer.Posts.Insert(t.Context(), post, files)); post.Author != "muted" {
				want = append(want, post.ID)
			}
		}
		for _, cacheBytes := range []int64{0, 100_000, apptest.CacheBytes} {
			site := apptest.Services(t, s, app.Options{CacheBytes: cacheBytes})
			read := func(query blog.PageQuery) (ids []blog.PostID) {
				page, err := site.Discovery.Everyone(cache.Allow(t.Context(), site.Notices), testenv.StoredUser("ada"), query)
				testenv.Check(t, err)
				for _, post := range page.Posts {
					ids = append(ids, post.ID)
				}
				return ids
			}
			down, up := read(blog.PageQuery{Limit: 25}), want[len(want)-1:]
			for range 8 {
				down = append(down, read(blog.PageQuery{Limit: 25, Before: down[len(down)-1]})...)
				up = append(read(blog.PageQuery{Limit: 25, After: up[0]}), up...)
			}
			if !slices.Equal(down, want) || !slices.Equal(up, want) {
				t.Errorf("a cache of %d bytes gives %d posts going down and %d going up, want these %d in order", cacheBytes, len(down), len(up), len(want))
			}
		}
	})
}

func TestANewPostIsInEveryoneAtOnceAndOutlivesItsInstance(t *testing.T) {
	s, together := testenv.OpenCassandra(t, testenv.Keyspace(t)), apptest.Together(t)
	options := app.Options{CacheBytes: apptest.CacheBytes}
	dying, other := apptest.Serve(t, together(withoutPointers{s}), options), apptest.Serve(t, together(s), options)
	ada, private := dying.Member("ada"), dying.Member("private")
	private.Do("PATCH", "/users/private", "private", "true").Want(http.StatusOK)
	other.Get("/everyone").Want(http.StatusOK)
	private.Publish("hidden")
	ada.Publish("new")
	if got := other.Get("/everyone").Captions(); got != "new" {
		t.Errorf("Everyone has %q at once", got)
	}
	testenv.Eventually(t, "the other instance to store the one pointer", func() bool {
		stored, err := s.Listed(t.Context(), blog.Span{Limit: 9})
		return err == nil && len(stored) == 1 && stored[0].Author == "ada"
	})
}

// withoutPointers is the store of an instance that is killed before it writes any.
type withoutPointers struct{ store.Store }

func (withoutPointers) AddListed(context.Context, []blog.PostRef) error { return nil }

func TestOnlyPublicAccountsAreInTheWayOfASearchForTags(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, site *apptest.Site) {
		ada, before, after := site.Member("ada"), site.Member("before"), site.Member("after")
		before.Do("PATCH", "/users/before", "private", "true").Want(http.StatusOK)
		for _, author := range []*testenv.Client{before, after} {
			for post := range 5 {
				var caption strings.Builder
				for tag := range 25 {
					fmt.Fprintf(&caption, "#sa%s%dx%d ", author.Login, post, tag)
				}
				author.Publish(caption.String())
			}
		}
		after.Do("PATCH", "/users/after", "private", "true").Want(http.StatusOK)
		ada.Publish("#sea")
		found := func() string {
			tags, err := site.Discovery.Tags(t.Context(), blog.User{}, "s", 1)
			testenv.Check(t, err)
			return fmt.Sprint(tags, len(site.Get("/everyone?limit=99").Posts()))
		}
		if got := found(); got != "[{sea sea}] 1" {
			t.Errorf("behind 250 private tags, found %s", got)
		}
		before.Do("PATCH", "/users/before", "private", "false").Want(http.StatusOK)
		if got := found(); got != "[{sabefore0x0 sabefore0x0}] 6" {
			t.Errorf("once they are public, found %s", got)
		}
	})
}

func TestPeopleAreFoundAmongManyWhoShareAWord(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, site *apptest.Site) {
		for i := range 150 {
			user := testenv.StoredUser(blog.Login(fmt.Sprintf("u%03d", i)))
			user.DisplayName = fmt.Sprint("Johanna X", i)
			_, err := site.Store.CreateUser(t.Context(), user)
			testenv.Check(t, errors.Join(err, site.Discovery.Index(t.Context(), user.Login)))
		}
		for q, want := range map[string]string{"johanna": "u000 u001", "x149 johanna": "u149", "u14 johanna": "u140 u141", "johanna y": ""} {
			people, err := site.Discovery.People(t.Context(), blog.User{}, q, 2)
			var logins []string
			for _, person := range people {
				logins = append(logins, string(person.Login))
			}
			if testenv.Check(t, err); strings.Join(logins, " ") != want {
				t.Errorf("%q finds %q, want %q", q, logins, want)
			}
		}
		var paged []blog.Login
		for after := blog.Login(""); len(paged) < 150; after = paged[len(paged)-1] {
			members, err := site.Discovery.Members(t.Context(), blog.Operator, "johanna", after, 30)
			if testenv.Check(t, err); len(members) != 30 {
				t.Fatalf("after %q an admin finds %d", after, len(members))
			}
			for _, member := range members {
				paged = append(paged, member.Login)
			}
		}
		if !slices.IsSorted(paged) || len(slices.Compact(paged)) != 150 {
			t.Errorf("an admin's pages have %q", paged)
		}
	})
}
