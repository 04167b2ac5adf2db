package api_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func TestCachedPictureIsGoneAtOnceOnEveryInstance(t *testing.T) {
	s, together := testenv.OpenSQLite(t, t.TempDir()), apptest.Together(t)
	options := app.Options{CacheBytes: apptest.CacheBytes, ImageCacheBytes: apptest.CacheBytes}
	one, other := apptest.Serve(t, together(s), options), apptest.Serve(t, together(s), options)
	ada := one.SignUp("ada")
	ada.Subscribe("ada")
	post, elsewhere := ada.Upload(testenv.Picture(1), "caption", "first").Post(), ada.At(other.URL)
	for range 3 {
		if !bytes.Equal(elsewhere.Get(post.Images[0].URL).Want(http.StatusOK).Body, testenv.Picture(1)) {
			t.Fatal("the picture differs")
		}
		elsewhere.Get("/feed").Want(http.StatusOK)
	}
	if reads, hits := other.CacheMetric("images", "misses_total"), other.CacheMetric("single posts", "hits_total"); reads != 2 || hits == 0 {
		t.Errorf("read the bytes %d times, want once for each form; the post's cache answered %d times", reads, hits)
	}

	ada.Do("PATCH", post.Path(), "caption", "second").Want(http.StatusOK)
	if alone, inFeed := elsewhere.Get(post.Path()).Post().Caption, elsewhere.Get("/feed").Captions(); alone != "second" || inFeed != "second" {
		t.Errorf("after an edit the caption is %q, and in the feed %q", alone, inFeed)
	}
	ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
	elsewhere.Get(post.Images[0].URL).Want(http.StatusNotFound)
	if posts := elsewhere.Get("/feed").Posts(); len(posts) > 0 {
		t.Errorf("the feed still has %v", posts)
	}
}

func TestInlineFeedIsTheSameFromTheCache(t *testing.T) {
	ada := apptest.Embedded(t, app.Options{ImageCacheBytes: 32 << 20}).SignUp("ada")
	ada.Subscribe("ada")
	for i, side := range []int{4, 200, 30, 90} {
		ada.Upload(testenv.Noise(i, side, side)).Want(http.StatusOK)
	}
	streamed, whole := ada.Get("/feed"), ada.Get("/feed")
	if len(streamed.Posts()) != 4 || !bytes.Equal(streamed.Body, whole.Body) {
		t.Errorf("the feed was %.200s, and from the cache %.200s", streamed.Body, whole.Body)
	}
	if streamed.Header.Get("Content-Length") != "" || whole.Header.Get("Content-Length") == "" {
		t.Errorf("only the cached feed should know its length: %v, then %v", streamed.Header, whole.Header)
	}
}

func TestALongInlinePageDoesNotFillTheCache(t *testing.T) {
	running := apptest.Embedded(t, app.Options{ImageCacheBytes: 1 << 20})
	ada := running.SignUp("ada")
	ada.Subscribe("ada")
	for i := range 20 {
		ada.Upload(testenv.Noise(i, 100, 100)).Want(http.StatusOK)
	}
	equal(t, "posts on the long page", len(ada.Get("/feed?limit=20").Posts()), 20)
	equal(t, "pictures that it cached", running.CacheMetric("images", "misses_total"), 0)
	ada.Get("/feed?limit=3").Want(http.StatusOK)
	equal(t, "pictures that a short page cached", running.CacheMetric("images", "misses_total"), 3)
}
