package sqlite_test

import (
	"bytes"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/store/storetest"
	"github.com/img2web/img2web/internal/testenv"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		return testenv.OpenSQLite(t, filepath.Join(t.TempDir(), "my photos? #1 100% é"))
	})
}

func TestDeletedTextAndBytesLeaveTheFile(t *testing.T) {
	dir := t.TempDir()
	s, err := sqlite.Open(t.Context(), dir)
	testenv.Check(t, err)
	post, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "top-secret", bytes.Repeat([]byte("top-secret"), 2000))
	testenv.Check(t, s.AddPost(t.Context(), post, files))
	testenv.Check(t, s.DeletePost(t.Context(), "ada", post.ID))
	testenv.Check(t, s.Close())
	if bytes.Contains(testenv.ReadFile(t, filepath.Join(dir, sqlite.FileName)), []byte("top-secret")) {
		t.Error("the file still holds the deleted post")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, sqlite.FileName))
	testenv.Check(t, err)
	_, err = db.ExecContext(t.Context(), "PRAGMA user_version = 99")
	testenv.Check(t, err)
	testenv.Check(t, db.Close())
	if _, err := sqlite.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "upgrade img2web") {
		t.Errorf("got %v, want advice to upgrade", err)
	}
}
