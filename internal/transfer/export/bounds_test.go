package export_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/export"
)

// stalled is a client that reads nothing until it is let go.
type stalled struct {
	began func()
	letGo chan struct{}
}

func (s stalled) Write([]byte) (int, error) {
	s.began()
	<-s.letGo
	return 0, io.ErrClosedPipe
}

// largeStore gives every user as many entries as 50,000 posts would, in one row.
type largeStore struct{ store.Store }

func (l largeStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	posts, err := l.Store.Posts(ctx, author, span)
	return append(posts, blog.Post{Deleted: true, Images: make([]blog.Image, 100_000)}), err
}

func TestStalledExportsAreBoundedForEachUserAndInAllAndHoldUpNoPicture(t *testing.T) {
	running := apptest.Embedded(t, app.Options{})
	post := running.Member("ada").Upload(testenv.Noise(0, 100, 100)).Post()
	running.Member("bob")
	letGo := make(chan struct{})
	var writers sync.WaitGroup
	defer writers.Wait()
	defer close(letGo)
	stall := func(exports *export.Service) {
		began := make(chan struct{})
		writers.Go(func() {
			_ = exports.Write(t.Context(), stalled{sync.OnceFunc(func() { close(began) }), letGo}, testenv.StoredUser("ada"))
		})
		<-began
	}

	stall(running.Exports)
	stall(running.Exports)
	testenv.WantCode(t, "her third", running.Exports.Write(t.Context(), io.Discard, testenv.StoredUser("ada")), blog.RateLimited)
	testenv.Check(t, running.Exports.Write(t.Context(), io.Discard, testenv.StoredUser("bob")))
	running.Get(post.Images[0].URL).Want(http.StatusOK)

	large := apptest.Services(t, largeStore{running.Store}, app.Options{}).Exports
	stall(large)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	writers.Go(func() { _ = large.Write(ctx, io.Discard, testenv.StoredUser("bob")) })
	testenv.Eventually(t, "a second large export to wait for the first", large.IsCrowded)
}

// forgetfulStore has lost the first picture of every post.
type forgetfulStore struct{ store.Store }

func (f forgetfulStore) File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error) {
	if file.Position == 0 {
		return nil, nil
	}
	return f.Store.File(ctx, post, file, part)
}

func TestAMissingPictureIsNamedAndTheRestIsExported(t *testing.T) {
	ada := apptest.Serve(t, apptest.Alone(forgetfulStore{testenv.OpenSQLite(t, t.TempDir())}), app.Options{}).Member("ada")
	lone := ada.Publish("all lost")
	contentType, form := testenv.MultipartForm(t, [][]byte{testenv.Picture(1), testenv.Picture(2)})
	pair := ada.Send("POST", "/post", contentType, form).Post()

	files := unzip(t, ada.Get("/export").Want(http.StatusOK).Body)
	for _, part := range []string{"Picture 1 of post " + lone.ID, "all lost", "Picture 1 of post " + pair.ID} {
		if !strings.Contains(files[export.MissingFile], part) {
			t.Errorf("the note lacks %q: %s", part, files[export.MissingFile])
		}
	}
	described, err := export.ParsePost([]byte(files["posts/"+pair.PostedAt.Format("2006-01-02_150405_")+pair.ID+".json"]))
	if err != nil || len(described.Images) != 1 || files[described.Images[0].File] != string(testenv.Picture(2)) || strings.Count(files[export.PageFile], "<img") != 1 {
		t.Errorf("the pair is exported as %+v (%v)", described, err)
	}
}
