package sqlite_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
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

// When SQLite rearranges a page it does not clear the free part, so now and then a row's old copy outlasts the row.
func TestDeletedTextRarelyOutlastsACheckpointAndNeverACompaction(t *testing.T) {
	ctx, dir, random := t.Context(), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	s := testenv.OpenSQLite(t, dir)
	var posts []blog.PostRef
	for i := range 20 {
		post, files := testenv.StoredPost(blog.Login(fmt.Sprint("user", i)), blog.NewPostID(time.Now()), "", []byte("picture"))
		testenv.Check(t, s.AddPost(ctx, post, files))
		posts = append(posts, post.Ref())
	}
	var standing []blog.Comment
	var deleted []string
	for i := range 2000 {
		comment := blog.Comment{Post: posts[random.IntN(len(posts))], ID: blog.NewID(time.Unix(int64(i), 0)), Login: "bob", Text: strings.Repeat(fmt.Sprintf("<%d>", i), 2+random.IntN(60))}
		testenv.Check(t, s.AddComment(ctx, comment))
		standing = append(standing, comment)
		if at := random.IntN(2 * len(standing)); at < len(standing) {
			testenv.Check(t, s.DeleteComment(ctx, standing[at]))
			deleted = append(deleted, standing[at].Text[:strings.Index(standing[at].Text, ">")+1])
			standing = slices.Delete(standing, at, at+1)
		}
	}
	testenv.Eventually(t, "the log to be emptied", func() bool { return len(testenv.ReadFile(t, filepath.Join(dir, sqlite.FileName+"-wal"))) == 0 })
	left := func() int {
		file := testenv.ReadFile(t, filepath.Join(dir, sqlite.FileName))
		return len(slices.DeleteFunc(slices.Clone(deleted), func(text string) bool { return !bytes.Contains(file, []byte(text+text)) }))
	}
	scrubbed := left()
	t.Logf("of %d deleted comments, the file holds %d", len(deleted), scrubbed)
	testenv.Check(t, s.Compact(ctx))
	if scrubbed > len(deleted)/100 || left() > 0 {
		t.Errorf("once compacted it holds %d", left())
	}
}
