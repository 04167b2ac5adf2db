package post_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestOnlyTheFilesOfAnUploadThatGetsNoPostAreFreed(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := apptest.Services(t, testenv.OpenSQLite(t, dir), app.Options{}, "ada")
	wantFiles := func(when string, want int) {
		t.Helper()
		if files, _ := filepath.Glob(filepath.Join(dir, "files", "*", "*", "*")); len(files) != want {
			t.Errorf("%s there are %d files, want %d", when, len(files), want)
		}
	}
	var uploads []blog.Upload
	for seed := range 4 {
		added, err := s.Uploads.Add(ctx, "ada", post.Draft{Uploads: [][]byte{testenv.Picture(seed)}})
		testenv.Check(t, err)
		uploads = append(uploads, added)
	}
	_, err := s.Uploads.Post(ctx, testenv.StoredUser("ada"), upload.Draft{IDs: []blog.ID{uploads[0].ID}})
	testenv.Check(t, err)
	testenv.Check(t, s.Uploads.Discard(ctx, "ada", uploads[1].ID))
	testenv.Check(t, s.Work.Drain(ctx))
	wantFiles("after a discard", 6)

	tasks, err := s.Store.DueTasks(ctx, time.Now().Add(2*blog.UploadLifetime), 9)
	testenv.Check(t, err)
	if len(tasks) != 2 || time.Until(tasks[0].Due) < blog.UploadLifetime {
		t.Fatalf("the two that wait have the tasks %+v", tasks)
	}
	// The posted one's task is left if its server dies at the wrong moment.
	for _, images := range [][]blog.Image{tasks[0].Event.Images, {uploads[0].Location()}} {
		testenv.Check(t, s.Posts.FreeAbandoned(ctx, blog.Event{Login: "ada", Images: images}))
	}
	wantFiles("after an expiry", 4)
	testenv.Check(t, s.Accounts.Delete(ctx, blog.Operator, "ada"))
	wantFiles("after the account's deletion", 0)
}

// unsureStore loses its answer to a post while isLosing is set, and then stores the post only if lands is.
type unsureStore struct {
	store.Store
	isLosing, lands bool
}

func (s *unsureStore) AddPost(ctx context.Context, made *blog.Post, files []blog.File) error {
	if !s.isLosing {
		return s.Store.AddPost(ctx, made, files)
	}
	if s.lands {
		_ = s.Store.AddPost(ctx, made, files)
	}
	return blog.Outage("the database", errors.New("no answer"))
}

func TestUploadsWhosePostMayHaveLandedGoToNoOther(t *testing.T) {
	ctx, ada := t.Context(), testenv.StoredUser("ada")
	database := &unsureStore{Store: testenv.OpenSQLite(t, t.TempDir()), isLosing: true, lands: true}
	s := apptest.Services(t, database, app.Options{}, "ada")
	added, err := s.Uploads.Add(ctx, "ada", post.Draft{Uploads: [][]byte{testenv.Picture(1)}})
	testenv.Check(t, err)
	send := func(key, caption string) (*blog.Post, error) {
		return s.Uploads.Post(ctx, ada, upload.Draft{Draft: post.Draft{IdempotencyKey: key, Caption: caption}, IDs: []blog.ID{added.ID}})
	}
	_, err = send("one", "typo")
	testenv.WantCode(t, "the first try", err, blog.Unavailable)
	database.isLosing = false
	_, err = send("one", strings.Repeat("a", blog.MaxCaptionLength+1))
	testenv.WantCode(t, "a retry that is refused", err, blog.InvalidParameter)
	_, err = send("two", "twin")
	testenv.WantCode(t, "another post of them", err, blog.InvalidParameter)
	testenv.WantCode(t, "discarding them", s.Uploads.Discard(ctx, "ada", added.ID), blog.NotFound)
	made, err := send("one", "mended")
	testenv.Check(t, err)
	_, err = s.Posts.File(ctx, made, blog.FileID{Rendition: blog.Full})
	testenv.Check(t, err)
}

func TestTheFilesOfAPostThatFailsAreFreedLater(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := apptest.Services(t, &unsureStore{Store: testenv.OpenSQLite(t, dir), isLosing: true}, app.Options{}, "ada")
	for _, key := range []string{"", "one"} {
		_, err := s.Posts.Create(ctx, "ada", post.Draft{Uploads: [][]byte{append(testenv.Picture(1), "a place"...)}, IdempotencyKey: key})
		testenv.WantCode(t, "the post", err, blog.Unavailable)
	}
	pattern := filepath.Join(dir, "files", "*", "*", "*")
	before, _ := filepath.Glob(pattern)
	tasks, err := s.Store.DueTasks(ctx, time.Now().Add(2*blog.UploadLifetime), 9)
	testenv.Check(t, err)
	for _, task := range tasks {
		testenv.Check(t, s.Posts.FreeAbandoned(ctx, task.Event))
	}
	if after, _ := filepath.Glob(pattern); len(before) != 2 || len(after) != 0 {
		t.Errorf("of the originals %q, %q are left", before, after)
	}
}

func TestAFileThatIsNoPictureDoesNotBecomeAnOriginal(t *testing.T) {
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "ada")
	older, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "", testenv.Picture(1))
	testenv.Check(t, s.Posts.Insert(t.Context(), older, files))
	added, err := s.Posts.AddOriginals(t.Context(), older.Ref(), [][]byte{testenv.Picture(2)[:20]})
	testenv.Check(t, err)
	if added {
		t.Error("it was kept")
	}
}

func TestTheTrashDoesNotGiveWayToADiskThatItIsNotOn(t *testing.T) {
	ctx, ada := t.Context(), testenv.StoredUser("ada")
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{TrashTime: time.Hour}, "ada")
	made, err := s.Posts.Create(ctx, "ada", post.Draft{Uploads: [][]byte{testenv.Picture(1)}})
	testenv.Check(t, err)
	testenv.Check(t, s.Posts.Delete(ctx, ada, "ada", made.ID))
	full := blog.Outage("the image store", blog.MediaError{Media: "file:///elsewhere", Err: syscall.ENOSPC})
	testenv.WantCode(t, "the write", s.Posts.WithRoom(ctx, "ada", func() error { return full }), blog.Unavailable)
	testenv.Check(t, s.Posts.Untrash(ctx, ada, made.ID))
}
