package media_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/testenv"
)

// suite holds every kind of store to the same behaviour. Each case gets an empty store's URL.
var suite = map[string]func(t *testing.T, url string){
	"returns what was put":              testRoundTrip,
	"reads any part":                    testSeek,
	"a probe leaves nothing behind":     testProbe,
	"holds any login":                   testLogins,
	"a repeated put leaves one copy":    testRepeatedPut,
	"deleting a post frees its bytes":   testDeletePost,
	"deleting an account frees its own": testDeleteAccount,
	"is read after the setting changes": testSettingChanges,
	"sweep frees only what is unowned":  testSweep,
}

func TestStores(t *testing.T) {
	run := func(t *testing.T, empty func(t *testing.T) string) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) { test(t, empty(t)) })
		}
	}
	t.Run("folder", func(t *testing.T) { run(t, newFolder) })
	for name, start := range map[string]func(testing.TB) *testenv.Bucket{"s3": testenv.StartS3, "gs": testenv.StartGCS} {
		t.Run(name, func(t *testing.T) {
			bucket := start(t).Setenv(t)
			run(t, func(t *testing.T) string { return bucket.Under("фото " + t.Name()) })
			t.Run("lists past the first page", func(t *testing.T) { testManyKeys(t, bucket.Under("many")) })
			t.Run("is probed by reading too", func(t *testing.T) { testProbeReads(t, bucket) })
			if name == "s3" {
				t.Run("works behind a proxy that rewrites headers", func(t *testing.T) { testRewritingProxy(t, bucket) })
				t.Run("suits a strict look-alike", func(t *testing.T) { testLookAlike(t, bucket) })
			}
		})
	}
}

func testRoundTrip(t *testing.T, url string) {
	s := newSite(t, url)
	large := bytes.Repeat(testenv.Noise(1, 100, 100), 200)
	post := s.insert("ada", []byte("first"), large)
	s.wantFiles(post, []byte("first"), large)
	if want := location(t, url).String(); post.Images[0].Media != want {
		t.Errorf("the post records %q, want %q", post.Images[0].Media, want)
	}
	if found, err := s.Store.File(t.Context(), post.Ref(), blog.FileID{Rendition: blog.Full}, blog.Range{Length: 1}); len(found) > 0 || err != nil {
		t.Errorf("the database has the bytes too: found %v, error %v", found, err)
	}
	post.ID = blog.NewPostID(time.Now())
	if found, err := s.stores.Read(t.Context(), post, blog.FileID{Rendition: blog.Full}, blog.Range{Length: 1}); len(found) > 0 || err != nil {
		t.Errorf("a file that was never put: found %v, error %v", found, err)
	}
}

func testProbe(t *testing.T, url string) {
	testenv.Check(t, newSite(t, url).stores.Probe(t.Context()))
	wantKeys(t, url)
}

func testLogins(t *testing.T, url string) {
	s := newSite(t, url)
	for _, login := range []blog.Login{"con", "a..", "-rf", "x.attrs", "мария", blog.Login(strings.Repeat("𠮷", blog.MaxLoginLength))} {
		s.wantFiles(s.insert(login, []byte(login)), []byte(login))
	}
	s.wantSwept(media.Sweep{Before: tomorrow()}, 0)
}

func testRepeatedPut(t *testing.T, url string) {
	s := newSite(t, url)
	post, files := draft("ada", []byte("again"))
	for range 2 {
		testenv.Check(t, s.stores.Put(t.Context(), post, files))
	}
	prefix := s.id + "/616461/" + post.ID.String()
	wantKeys(t, url, prefix+"-0-full", prefix+"-0-thumbnail")
}

func testDeletePost(t *testing.T, url string) {
	s := newSite(t, url)
	kept := s.insert("ada", []byte("kept"))
	before := keys(t, url)
	doomed := s.insert("ada", []byte("one"), []byte("two"))
	testenv.Check(t, s.Posts.Delete(t.Context(), blog.Operator, "ada", doomed.ID))
	wantKeys(t, url, before...)
	s.wantFiles(kept, []byte("kept"))
}

func testDeleteAccount(t *testing.T, url string) {
	s := newSite(t, url)
	s.insert("adam", []byte("kept"))
	before := keys(t, url)
	s.insert("ada", []byte("one"))
	s.insert("ada", []byte("two"), []byte("three"))
	testenv.Check(t, s.Accounts.Delete(t.Context(), blog.Operator, "ada"))
	wantKeys(t, url, before...)
}

func testSettingChanges(t *testing.T, url string) {
	s := newSite(t, "db")
	first := s.insert("ada", []byte("first"))
	second := s.with(media.Config{Primary: location(t, url)}).insert("ada", []byte("second"))
	s = s.with(media.Config{Primary: location(t, newFolder(t))})
	s.wantFiles(first, []byte("first"))
	s.wantFiles(second, []byte("second"))
	testenv.Check(t, s.Posts.Delete(t.Context(), blog.Operator, "ada", second.ID))
	wantKeys(t, url)
}

func testSweep(t *testing.T, url string) {
	s, neighbour := newSite(t, url), newSite(t, url)
	s.insert("ada", []byte("owned"))
	neighbour.orphan("ada")
	write(t, url, "holiday.jpg", s.id+"/notes.txt", s.id+"/616461/notes.txt")
	spared := keys(t, url)

	s.orphan("ada")
	s.orphan("nobody")
	testenv.Check(t, s.Store.DeletePost(t.Context(), "ada", s.insert("ada", []byte("deleted")).ID))
	write(t, url, s.id+"/probe-ABC234", s.id+"/616461/"+blog.NewPostID(time.Now()).String()+"-0-full.18c3f0a2.tmp")
	all := keys(t, url)

	s.wantSwept(media.Sweep{Before: time.Now().Add(-media.Grace)}, 0)
	s.wantSwept(media.Sweep{Before: tomorrow(), DryRun: true}, 8)
	wantKeys(t, url, all...)
	// The posts lead to the store, which is no longer configured.
	s.with(media.Config{}).wantSwept(media.Sweep{Before: tomorrow()}, 8)
	wantKeys(t, url, spared...)
}

func testSeek(t *testing.T, url string) {
	s := newSite(t, url)
	post := s.insert("ada", []byte("0123456789"))
	for part, want := range map[blog.Range]string{{Offset: 2, Length: 3}: "234", {Offset: 7, Length: 9}: "789"} {
		got, err := s.stores.Read(t.Context(), post, blog.FileID{Rendition: blog.Full}, part)
		testenv.Check(t, err)
		if string(got) != want {
			t.Errorf("%+v: read %q, want %q", part, got, want)
		}
	}
}

func write(t *testing.T, url string, keys ...string) {
	t.Helper()
	bucket, err := media.OpenBucket(t.Context(), url)
	testenv.Check(t, err)
	for _, key := range keys {
		testenv.Check(t, bucket.Write(t.Context(), key, "text/plain", strings.NewReader(key)))
	}
}

func keys(t *testing.T, url string) (keys []string) {
	t.Helper()
	bucket, err := media.OpenBucket(t.Context(), url)
	testenv.Check(t, err)
	for key, err := range bucket.Keys(t.Context()) {
		testenv.Check(t, err)
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func wantKeys(t *testing.T, url string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, keys(t, url)); diff != "" {
		t.Errorf("objects in %s (-want +got):\n%s", url, diff)
	}
}
