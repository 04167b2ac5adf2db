package post_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/upload"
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
		added, err := s.Uploads.Add(ctx, "ada", testenv.Picture(seed), "")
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
		testenv.Check(t, s.Posts.FreeAbandoned(ctx, "ada", images))
	}
	wantFiles("after an expiry", 4)
	testenv.Check(t, s.Accounts.Delete(ctx, blog.Operator, "ada"))
	wantFiles("after the account's deletion", 0)
}
