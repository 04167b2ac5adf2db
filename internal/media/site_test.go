package media_test

import (
	"bytes"
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// testSite is the real services on the embedded store.
type testSite struct {
	*app.Site
	t      *testing.T
	id     string
	stores *media.Stores
}

func newSite(t *testing.T, url string) *testSite {
	return siteOn(t, testenv.OpenSQLite(t, t.TempDir()), media.Config{Primary: location(t, url)})
}

func siteOn(t *testing.T, database store.Store, config media.Config) *testSite {
	identity, err := database.Site(t.Context())
	testenv.Check(t, err)
	config.Database = database
	stores := media.New(config)
	services := app.New(app.Backends{Store: database, Media: stores, Notices: &changes.Memory{}, Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory()}, app.Options{})
	return &testSite{Site: services, t: t, id: identity.ID, stores: stores}
}

// with is the same site, restarted with other flags.
func (s *testSite) with(config media.Config) *testSite { return siteOn(s.t, s.Store, config) }

func location(t testing.TB, typed string) media.Location {
	t.Helper()
	parsed, err := media.ParseLocation(typed)
	testenv.Check(t, err)
	return parsed
}

func newFolder(t *testing.T) string {
	return "file://" + filepath.Join(t.TempDir(), "new", "фото #1")
}

func tomorrow() time.Time { return time.Now().Add(media.Grace) }

// draft returns a post whose thumbnails are its images' first bytes.
func draft(author blog.Login, images ...[]byte) (post *blog.Post, files []blog.File) {
	post = &blog.Post{ID: blog.NewPostID(time.Now()), Author: author}
	for i, data := range images {
		post.Images = append(post.Images, blog.Image{
			Full:      blog.Format{ContentType: "image/png", Bytes: len(data)},
			Thumbnail: blog.Format{ContentType: "image/jpeg", Bytes: 1},
		})
		files = append(files,
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Full}, Data: data},
			blog.File{FileID: blog.FileID{Position: i, Rendition: blog.Thumbnail}, Data: data[:1]})
	}
	return post, files
}

func (s *testSite) insert(author blog.Login, images ...[]byte) *blog.Post {
	s.t.Helper()
	_, err := s.Store.CreateUser(s.t.Context(), testenv.StoredUser(author))
	testenv.Check(s.t, err)
	post, files := draft(author, images...)
	testenv.Check(s.t, s.Posts.Insert(s.t.Context(), post, files))
	return post
}

// orphan stores two files whose post is never written.
func (s *testSite) orphan(author blog.Login) {
	s.t.Helper()
	post, files := draft(author, []byte("orphan"))
	testenv.Check(s.t, s.stores.Put(s.t.Context(), post, files))
}

func (s *testSite) wantFiles(post *blog.Post, images ...[]byte) {
	s.t.Helper()
	_, files := draft(post.Author, images...)
	for _, want := range files {
		got, err := s.Posts.File(s.t.Context(), post, want.FileID)
		if err != nil || !bytes.Equal(got, want.Data) {
			s.t.Errorf("%s: got %.20q, error %v; want %.20q", post.Path(want.FileID), got, err, want.Data)
		}
	}
}

func (s *testSite) wantSwept(sweep media.Sweep, want int64) {
	s.t.Helper()
	stores, err := s.stores.Sweep(s.t.Context(), sweep)
	testenv.Check(s.t, err)
	var got int64
	for _, swept := range stores {
		got += swept.Objects
	}
	if got != want {
		s.t.Errorf("swept %+v, want %d objects", stores, want)
	}
}
