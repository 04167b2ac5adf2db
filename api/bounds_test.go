package api_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestALinkRepeatsOnlyTheListsOwnParameters(t *testing.T) {
	ada := serve(t, app.Options{}).Member("ada")
	post := ada.Publish("")
	equal(t, "the link", ada.Get("/users/ada/posts?password=x&limit=5&images=signed").Link("prev"), "/users/ada/posts?after="+post.ID+"&images=signed&limit=5")
}

func TestListsAreSpelledWithOrWithoutBrackets(t *testing.T) {
	image := base64.StdEncoding.EncodeToString(testenv.Picture(0))
	post := serve(t, app.Options{}).Member("ada").Do("POST", "/post", "image_binary_format[]", image, "image_binary_format[]", image, "alt[]", "a", "alt[]", "b").Post()
	equal(t, "the second alt text", post.Images[1].Alt, "b")
}

func TestOneAccountCannotTakeAllEventStreams(t *testing.T) {
	running := serve(t, app.Options{})
	ada := running.Member("ada")
	for range 100 {
		ada.Events()
	}
	ada.Get("/events").WantProblem(429, "rate_limited")
	running.Member("bob").Events()
}

// watchedBody notes whether anyone has asked for it.
type watchedBody struct{ read atomic.Bool }

func (w *watchedBody) Read([]byte) (int, error) {
	w.read.Store(true)
	return 0, io.EOF
}

func TestAnUploadWithNoTokenIsReadOnlyForItsLogin(t *testing.T) {
	running := serve(t, app.Options{})
	running.Member("ada")
	handler, err := apptest.Services(t, running.Store, app.Options{}).Fronts(nil).Handler()
	testenv.Check(t, err)
	large := strings.Repeat("QUJD", 300_000)
	for login, status := range map[string]int{"ada": 401, "nobody": 434} {
		body, answer := new(watchedBody), httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), "POST", "/post?login="+login, body))
		if answer.Code != status || body.read.Load() {
			t.Errorf("with %s in the query: status %d, body read: %t", login, answer.Code, body.read.Load())
		}
		multipartType, multipart := testenv.MultipartForm(t, [][]byte{[]byte(large)}, "login", login)
		running.Send("POST", "/post", multipartType, multipart).Want(status)
		running.Do("POST", "/post", "image_binary_format", large, "login", login).Want(status)
		running.Send("POST", "/post", "application/json", fmt.Appendf(nil, `{"caption": "a \"b\"", "image_binary_format": [%q], "login": %q}`, large, login)).Want(status)
	}
}

// heldStore keeps reads of many rows waiting, as a long skip does.
type heldStore struct {
	store.Store
	waiting atomic.Int32
	release chan struct{}
}

func (h *heldStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	if span.Limit > 500 {
		h.waiting.Add(1)
		<-h.release
	}
	return h.Store.Posts(ctx, author, span)
}

func TestDeepSkipsLeaveRoomForFirstPages(t *testing.T) {
	held := &heldStore{Store: testenv.OpenSQLite(t, t.TempDir()), release: make(chan struct{})}
	running := apptest.Serve(t, apptest.Alone(held), app.Options{})
	running.Member("ada").Publish("first")
	var skippers sync.WaitGroup
	defer skippers.Wait()
	defer close(held.release)
	// More than the feed admits to the store, and than may wait to skip.
	var refused atomic.Int32
	for range 8*runtime.GOMAXPROCS(0) + 70 {
		skippers.Go(func() {
			if running.Get("/users/ada/posts?page_number=10000").Status == http.StatusServiceUnavailable {
				refused.Add(1)
			}
		})
	}
	testenv.Eventually(t, "the queue to fill", func() bool { return refused.Load() > 0 && held.waiting.Load() > 0 })
	equal(t, "a first page", running.Get("/users/ada/posts").Captions(), "first")
}
