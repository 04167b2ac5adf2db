package media_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/testenv"
)

// guard stands before a bucket's server, and answers with any status that refusal gives. It returns its address.
func guard(t *testing.T, bucket *testenv.Bucket, refusal func(*http.Request) int) string {
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: bucket.Address})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := refusal(r); status != 0 {
			w.WriteHeader(status)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String()
}

func TestGooglesRefusalIsNotTakenForAMissingObject(t *testing.T) {
	bucket := testenv.StartGCS(t).Setenv(t)
	var status, times atomic.Int64
	t.Setenv("STORAGE_EMULATOR_HOST", guard(t, bucket, func(*http.Request) int {
		if times.Add(-1) < 0 {
			return 0
		}
		return int(status.Load())
	}))
	s := newSite(t, bucket.URL)
	post := s.insert("ada", []byte("kept"))

	status.Store(http.StatusForbidden)
	times.Store(1000)
	if err := s.stores.Delete(t.Context(), post); blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("deleting: got %v, want an outage", err)
	}
	if _, err := s.stores.Read(t.Context(), post, blog.FileID{Rendition: blog.Full}, blog.Range{Length: 1}); blog.CodeOf(err) != blog.Unavailable {
		t.Errorf("reading: got %v, want an outage", err)
	}

	// A read outlasts a passing failure.
	status.Store(http.StatusServiceUnavailable)
	times.Store(2)
	s.wantFiles(post, []byte("kept"))
}

// testLookAlike holds the client to what the stricter imitations of S3 take.
func testLookAlike(t *testing.T, bucket *testenv.Bucket) {
	strict := strings.Replace(bucket.Under("strict"), bucket.Address, guard(t, bucket, func(r *http.Request) int {
		pageSize, _ := strconv.Atoi(r.URL.Query().Get("max-keys"))
		if headers := strings.ToLower(fmt.Sprint(r.Header)); pageSize > 1000 || strings.Contains(headers, "checksum") {
			return http.StatusBadRequest
		}
		return 0
	}), 1)
	s := newSite(t, strict)
	s.wantFiles(s.insert("ada", []byte("plain")), []byte("plain"))
	s.orphan("ada")
	s.wantSwept(media.Sweep{Before: tomorrow()}, 2)

	s = newSite(t, bucket.Under("checked")+"&request_checksum_calculation=when_supported&response_checksum_validation=when_supported")
	s.wantFiles(s.insert("ada", []byte("checked")), []byte("checked"))
	if newSite(t, strict+"&request_checksum_calculation=when_supported").stores.Probe(t.Context()) == nil {
		t.Error("the URL asks for the newer checksums, and none was sent")
	}
}

// testRewritingProxy changes what Cloudflare's proxy and Google's S3 endpoint change on the way.
func testRewritingProxy(t *testing.T, bucket *testenv.Bucket) {
	proxied := strings.Replace(bucket.Under("proxied"), bucket.Address, guard(t, bucket, func(r *http.Request) int {
		r.Header.Set("Accept-Encoding", "gzip, br")
		r.Header.Set("User-Agent", r.UserAgent()+",gzip(gfe)")
		return 0
	}), 1)
	s := newSite(t, proxied)
	testenv.Check(t, s.stores.Probe(t.Context()))
	s.wantFiles(s.insert("ada", []byte("proxied")), []byte("proxied"))
	s.orphan("ada")
	s.wantSwept(media.Sweep{Before: tomorrow()}, 2)

	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	if newSite(t, proxied).stores.Probe(t.Context()) == nil {
		t.Error("the server does not check signatures, so this test shows nothing")
	}
}

func testProbeReads(t *testing.T, bucket *testenv.Bucket) {
	for name, status := range map[string]int{"refused": http.StatusForbidden, "missing": http.StatusNotFound, "empty": http.StatusOK} {
		t.Run(name, func(t *testing.T) {
			direct := bucket.Under("probed-" + name)
			proxy := guard(t, bucket, func(r *http.Request) int {
				if r.Method == http.MethodGet {
					return status
				}
				return 0
			})
			t.Setenv("STORAGE_EMULATOR_HOST", proxy)
			unreadable := location(t, strings.Replace(direct, bucket.Address, proxy, 1))
			s := newSite(t, "db").with(media.Config{Primary: unreadable, Originals: &unreadable})
			for _, err := range []error{s.stores.Probe(t.Context()), s.with(media.Config{Originals: &unreadable}).stores.Probe(t.Context())} {
				if err == nil || !strings.Contains(err.Error(), "cannot read back from") {
					t.Errorf("got %v, want the read named", err)
				}
			}

			s = s.with(media.Config{Primary: unreadable, Fallback: &media.Location{}})
			testenv.Check(t, s.stores.Probe(t.Context()))
			s.wantNextPostIn("db")

			bucket.Setenv(t)
			wantKeys(t, direct)
		})
	}
}

func testManyKeys(t *testing.T, url string) {
	bucket, err := media.OpenBucket(t.Context(), url)
	testenv.Check(t, err)
	var want []string
	var writes errgroup.Group
	writes.SetLimit(8)
	for i := range 1001 {
		key := fmt.Sprintf("%04d", i)
		want = append(want, key)
		writes.Go(func() error { return bucket.Write(t.Context(), key, "text/plain", strings.NewReader(key)) })
	}
	testenv.Check(t, writes.Wait())
	wantKeys(t, url, want...)
}

func TestSweepFinishesWhilePeoplePostAndDelete(t *testing.T) {
	s := newSite(t, t.TempDir())
	kept := s.insert("ada", []byte("kept"))
	var finished atomic.Bool
	var posting errgroup.Group
	posting.Go(func() error {
		defer finished.Store(true)
		for range 40 {
			post, files := draft("ada", slices.Repeat([][]byte{[]byte("passing")}, 4)...)
			if err := s.stores.Put(t.Context(), post, files); err != nil {
				return err
			}
			if err := s.stores.Delete(t.Context(), post); err != nil {
				return err
			}
		}
		return nil
	})
	defer func() { testenv.Check(t, posting.Wait()) }()
	for !finished.Load() {
		s.wantSwept(media.Sweep{Before: tomorrow().Add(-2 * media.Grace)}, 0)
	}
	s.wantFiles(kept, []byte("kept"))
}

func TestSweepKnowsEveryPositionInAPost(t *testing.T) {
	folder := t.TempDir()
	s := newSite(t, folder)
	post, files := draft("ada", slices.Repeat([][]byte{[]byte("one of many")}, 20)...)
	testenv.Check(t, s.stores.Put(t.Context(), post, files))
	s.wantSwept(media.Sweep{Before: tomorrow()}, 40)
}
