package backup

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestSaveIsPrivateAndReplacesAnOlderBackup(t *testing.T) {
	s := newSite(t).populate()
	path := s.save()
	link := filepath.Join(t.TempDir(), "latest")
	testenv.Check(t, os.Symlink(path, link))
	s.addPost("ada", "later")
	saved, err := Save(t.Context(), s.parts(), link)
	testenv.Check(t, err)
	wantEqual(t, "saved", saved.Tally, Tally{Users: 3, Subscriptions: 3, Posts: 4, Bytes: 174})
	wantEqual(t, "read back", open(t, path).Holds, saved.Tally)
	info, err := os.Stat(path)
	testenv.Check(t, err)
	wantEqual(t, "mode", info.Mode(), 0o600)
}

func TestAFailedSaveLosesNothing(t *testing.T) {
	s := newSite(t).populate()
	older := s.save()
	dir := filepath.Dir(older)
	thesis := filepath.Join(dir, "thesis.txt")
	testenv.Check(t, os.WriteFile(thesis, []byte("years of work"), 0o600))
	before := testenv.ReadFile(t, older)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		ctx        context.Context
		site       *testSite
		path, want string
	}{
		{t.Context(), s, thesis, "is not a backup"},
		{t.Context(), s, dir, "name a file"},
		{t.Context(), s, "-", "name a file"},
		{t.Context(), s, filepath.Join(dir, "absent", "site.backup"), "cannot write in the folder"},
		{t.Context(), newSite(t), older, "no users"},
		{interrupted, s, older, "canceled"},
	} {
		if _, err := Save(test.ctx, test.site.parts(), test.path); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.path, err, test.want)
		}
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	wantEqual(t, "files", left, []string{older, thesis})
	wantEqual(t, "the older backup", testenv.ReadFile(t, older), before)
	wantEqual(t, "the other file", string(testenv.ReadFile(t, thesis)), "years of work")
}

func TestTheLongestPostFitsARecord(t *testing.T) {
	source, target := newSite(t), newSite(t)
	source.addUsers("ada")
	escaped := strings.Repeat("<", max(blog.MaxCaptionLength, blog.MaxAltLength))
	post := &blog.Post{ID: blog.NewPostID(time.Now()), Author: "ada", Caption: escaped}
	file := blog.Format{Bytes: 1, Sum: blog.ChecksumOf([]byte{1})}
	for range blog.MaxImages {
		post.Images = append(post.Images, blog.Image{Full: file, Thumbnail: file, Alt: escaped})
	}
	var files []blog.File
	for _, id := range post.FileIDs() {
		files = append(files, blog.File{FileID: id, Data: []byte{1}})
	}
	testenv.Check(t, source.Posts.Insert(t.Context(), post, files))
	target.restore(source.save(), false)
	wantEqual(t, "contents", target.contents(), source.contents())
}

// racingStore lets people act at the worst moments of a backup.
type racingStore struct {
	store.Store
	afterUsers, afterPosts func()
}

func (s racingStore) Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	defer s.afterUsers()
	return s.Store.Users(ctx, after, limit)
}

func (s racingStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	defer s.afterPosts()
	return s.Store.Posts(ctx, author, span)
}

func TestABackupIsWholeWhateverHappensMeanwhile(t *testing.T) {
	source := siteOn(t, testenv.OpenSQLite(t, t.TempDir()), t.TempDir())
	source.addUsers("ada", "leaver")
	source.addPost("ada", "kept")
	doomed := source.addPost("ada", "doomed")
	source.addPost("leaver", "left")
	racing := source.parts()
	racing.Store = racingStore{
		Store: source.Store,
		afterUsers: func() {
			source.addUsers("newcomer")
			source.addPost("newcomer", "new")
			source.subscribe("ada", "newcomer")
			testenv.Check(t, source.Accounts.Delete(t.Context(), blog.Operator, "leaver"))
		},
		afterPosts: sync.OnceFunc(func() {
			testenv.Check(t, source.Posts.Delete(t.Context(), testenv.StoredUser("ada"), "ada", doomed.ID))
		}),
	}
	path := filepath.Join(t.TempDir(), "site.backup")
	_, err := Save(t.Context(), racing, path)
	testenv.Check(t, err)
	wantEqual(t, "added", newSite(t).restore(path, false).Added, Tally{Users: 2, Posts: 1, Bytes: 26})
}
