package media_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/testenv"
)

// faultyBucket is a real bucket behind a proxy that can refuse and delay uploads.
type faultyBucket struct {
	*testenv.Bucket
	refusals, uploads, delay atomic.Int64
}

// withFaultyPrimary returns a site whose fallback is its database.
func withFaultyPrimary(t *testing.T, timeout time.Duration) (*testSite, *faultyBucket) {
	bucket := &faultyBucket{Bucket: testenv.StartGCS(t).Setenv(t)}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: bucket.Address})
	forward.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			bucket.uploads.Add(1)
			time.Sleep(time.Duration(bucket.delay.Load()))
			if bucket.refusals.Add(-1) >= 0 {
				w.WriteHeader(http.StatusForbidden)
				return
			}
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	t.Setenv("STORAGE_EMULATOR_HOST", proxy.Listener.Addr().String())
	return newSite(t, "db").with(media.Config{Primary: location(t, bucket.URL), Fallback: &media.Location{}, Timeout: timeout}), bucket
}

func (s *testSite) wantNextPostIn(want string) {
	s.t.Helper()
	if got := s.insert("ada", []byte("next")).Images[0].Media; got != want {
		s.t.Errorf("the post went to %s, want %s", got, want)
	}
}

func (s *testSite) probeUntilPostsGoTo(want string) {
	s.t.Helper()
	testenv.Eventually(s.t, "posts to go to "+want, func() bool {
		testenv.Check(s.t, s.stores.Probe(s.t.Context()))
		return s.insert("ada", []byte("next")).Images[0].Media == want
	})
}

func TestAnUploadIsRetriedOnceAndThenFallsBack(t *testing.T) {
	s, bucket := withFaultyPrimary(t, time.Minute)
	const filesPerPost = 2
	bucket.refusals.Store(filesPerPost)
	s.wantNextPostIn(bucket.URL)

	bucket.uploads.Store(0)
	bucket.refusals.Store(2 * filesPerPost)
	s.wantNextPostIn("db")
	s.wantNextPostIn("db")
	if got := bucket.uploads.Load(); got != 2*filesPerPost {
		t.Errorf("the bucket got %d uploads, want two attempts at the first post and none at the second", got)
	}
	s.probeUntilPostsGoTo(bucket.URL)
}

func TestASlowPrimaryIsPassedOverUntilItSpeedsUp(t *testing.T) {
	s, bucket := withFaultyPrimary(t, time.Minute)
	bucket.delay.Store(int64(400 * time.Millisecond))
	s.probeUntilPostsGoTo("db")
	bucket.delay.Store(0)
	s.probeUntilPostsGoTo(bucket.URL)
}

func TestAFrozenBucketFallsBack(t *testing.T) {
	s, bucket := withFaultyPrimary(t, 500*time.Millisecond)
	bucket.Signal(syscall.SIGSTOP)
	defer bucket.Signal(syscall.SIGCONT)
	s.wantNextPostIn("db")
	post, files := draft("ada", []byte("frozen"))
	post.Images[0].Media = bucket.URL
	if _, err := s.stores.Read(t.Context(), post, files[0].FileID, blog.Range{Length: 1}); blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("reading: got %v, want an outage", err)
	}
}

func TestWithNoStoreLeftAPostIsRefusedUntilOneReturns(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "a file")
	testenv.Check(t, os.WriteFile(blocker, nil, 0o600))
	primary := location(t, blocker+"/primary")
	s := newSite(t, "db").with(media.Config{Primary: primary, Fallback: new(location(t, blocker+"/fallback"))})
	post, files := draft("ada", []byte("refused"))
	if err := s.Posts.Insert(t.Context(), post, files); blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("got %v, want an outage", err)
	}
	if _, found, _ := s.Store.Post(t.Context(), "ada", post.ID); found || s.stores.Probe(t.Context()) == nil {
		t.Errorf("the post was stored (%v), or the probe passed", found)
	}
	testenv.Check(t, os.Remove(blocker))
	s.wantNextPostIn(primary.String())
}
