package sqlite_test

import (
	"bytes"
	"path/filepath"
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

func TestCompactingBesideAServerErasesWhatIsDeletedAndFreesItsSpace(t *testing.T) {
	dir := t.TempDir()
	server := testenv.OpenSQLite(t, dir)
	post, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "top-secret", bytes.Repeat([]byte("top-secret"), 100_000))
	testenv.Check(t, server.AddPost(t.Context(), post, files))
	testenv.Check(t, server.DeletePost(t.Context(), "ada", post.ID))
	testenv.Check(t, testenv.OpenSQLite(t, dir).Compact(t.Context()))
	for _, name := range []string{sqlite.FileName, sqlite.FileName + "-wal"} {
		if file := testenv.ReadFile(t, filepath.Join(dir, name)); bytes.Contains(file, []byte("top-secret")) || len(file) > 500_000 {
			t.Errorf("%s has %d bytes, and holds the deleted post: %t", name, len(file), bytes.Contains(file, []byte("top-secret")))
		}
	}
}
