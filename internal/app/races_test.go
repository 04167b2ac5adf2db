package app_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// slowStore gives other requests time to pass their checks while one stores its post.
type slowStore struct{ store.Store }

func (s slowStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	time.Sleep(100 * time.Millisecond)
	return s.Store.AddPost(ctx, post, files)
}

// onTwoInstances runs a test on each kind of store, with one member's way to each of two instances.
func onTwoInstances(t *testing.T, options app.Options, test func(t *testing.T, ada [2]*testenv.Client)) {
	options.CacheBytes = apptest.CacheBytes
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		together := apptest.Together(t)
		first := apptest.Serve(t, together(slowStore{database}), options)
		second := apptest.Serve(t, together(slowStore{database}), options)
		ada := first.Member("ada")
		test(t, [2]*testenv.Client{ada, ada.At(second.URL)})
	})
}

// succeeding counts the requests that are answered 200, of n that are sent at once. The others must get the refusal.
func succeeding(t *testing.T, n, refusal int, send func(i int) *testenv.Response) int {
	var count atomic.Int64
	testenv.Concurrently(n, func(i int) error {
		if answer := send(i); answer.Status == http.StatusOK {
			count.Add(1)
		} else if answer.Status != refusal {
			t.Errorf("status %d: %s", answer.Status, answer.Body)
		}
		return nil
	})
	return int(count.Load())
}

func TestPostsAtOncePassAQuotaByAtMostOneForEachOtherInstance(t *testing.T) {
	const room = 5
	picture := testenv.Picture(0)
	alone := apptest.Embedded(t, app.Options{}).Member("ada")
	alone.Upload(picture).Post()
	var one struct{ Bytes int64 }
	alone.Get("/users/ada/usage").Decode(&one)

	onTwoInstances(t, app.Options{Quota: room * one.Bytes}, func(t *testing.T, ada [2]*testenv.Client) {
		made := succeeding(t, 64, http.StatusRequestEntityTooLarge, func(i int) *testenv.Response { return ada[i%2].Upload(picture) })
		if made != room && made != room+1 {
			t.Errorf("%d posts were made where %d fit", made, room)
		}
	})
}

func TestAnUploadThatIsPostedTwiceAtOnceMakesOnePost(t *testing.T) {
	onTwoInstances(t, app.Options{}, func(t *testing.T, ada [2]*testenv.Client) {
		var uploads [3]struct{ ID string }
		for i := range uploads {
			ada[0].SendFile(http.MethodPost, "/api/v2/media", "file", testenv.Picture(i)).Want(http.StatusOK).Decode(&uploads[i])
		}
		made := succeeding(t, 8, http.StatusUnprocessableEntity, func(i int) *testenv.Response {
			first, second := uploads[i%2].ID, uploads[1-i%2].ID
			return ada[i%2].Do(http.MethodPost, "/api/v1/statuses", "status", fmt.Sprint(i), "media_ids[]", first, "media_ids[]", second)
		})
		equal(t, "posts that were answered", made, 1)

		made = succeeding(t, 8, 0, func(i int) *testenv.Response {
			return ada[i%2].With("Idempotency-Key", "same").Do(http.MethodPost, "/api/v1/statuses", "media_ids[]", uploads[2].ID)
		})
		equal(t, "retries that were answered", made, 8)
		equal(t, "posts", len(ada[0].Get("/users/ada/posts").Posts()), 2)
	})
}

// overtakenStore runs a function once, just after the next avatar or edge is stored.
type overtakenStore struct {
	store.Store
	next atomic.Pointer[func()]
}

func (o *overtakenStore) overtake(err error) error {
	if next := o.next.Swap(nil); next != nil {
		(*next)()
	}
	return err
}

func (o *overtakenStore) PutAvatar(ctx context.Context, login blog.Login, data []byte) error {
	return o.overtake(o.Store.PutAvatar(ctx, login, data))
}

func (o *overtakenStore) AddEdge(ctx context.Context, edge blog.Edge) error {
	return o.overtake(o.Store.AddEdge(ctx, edge))
}

func TestAnAvatarsVersionIsThatOfItsBytesWhateverOvertakesIt(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		overtaken := &overtakenStore{Store: database}
		s := apptest.Serve(t, apptest.Alone(overtaken), app.Options{})
		ada := s.Member("ada")

		overtaken.next.Store(new(func() { ada.SetAvatar(testenv.Picture(2)) }))
		address := ada.SetAvatar(testenv.Picture(1))
		equal(t, "after another upload", address, "/users/ada/avatar/"+blog.AvatarVersion(s.Get(address).Want(http.StatusOK).Body))

		overtaken.next.Store(new(func() { do(t, ada, "DELETE /users/ada/avatar") }))
		equal(t, "after a removal", ada.SetAvatar(testenv.Picture(3)), "")
	})
}

func TestApprovingEveryoneStopsWhenTheAccountGoesPrivateAgain(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		overtaken := &overtakenStore{Store: database}
		s := apptest.Serve(t, apptest.Alone(overtaken), app.Options{CacheBytes: apptest.CacheBytes})
		ada, stranger := s.Member("ada"), s.Member("stranger")
		do(t, ada, "PATCH /users/ada?private=true")
		do(t, s.Member("early"), "POST /subscribe?username=ada")
		// These fill the first page of requests, so that the stranger's is read later.
		for i := range blog.PageSize - 1 {
			testenv.Check(t, database.AddEdge(t.Context(), blog.Request.To("ada").Edge(blog.Login(fmt.Sprint("gone", i)))))
		}

		overtaken.next.Store(new(func() {
			do(t, ada, "PATCH /users/ada?private=true")
			do(t, stranger, "POST /subscribe?username=ada")
		}))
		do(t, ada, "PATCH /users/ada?private=false")
		equal(t, "her followers", ada.Get("/users/ada/followers").Logins(), "early")
		equal(t, "who waits", ada.Get("/requests").Logins(), "stranger")
	})
}
