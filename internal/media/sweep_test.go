package media_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestSweepFreesACopyThatARetryLeftInAnotherStore(t *testing.T) {
	for name, home := range map[string]string{"database": "db", "folder": t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			spare := t.TempDir()
			s := newSite(t, home)
			post := s.insert("ada", []byte("twice"))
			s = s.with(media.Config{Primary: location(t, spare)})
			retry, files := draft("ada", []byte("twice"))
			retry.ID = post.ID
			testenv.Check(t, s.stores.Put(t.Context(), retry, files))
			for _, key := range keys(t, spare) {
				testenv.Check(t, os.Chtimes(filepath.Join(spare, key), time.Time{}, time.Now().Add(-time.Minute)))
			}
			s.wantSwept(media.Sweep{Before: tomorrow()}, 2)
			wantKeys(t, spare)
			s.wantFiles(post, []byte("twice"))
		})
	}
}

func TestSweepSparesAFolderUnderAnotherName(t *testing.T) {
	for name, rename := range map[string]func(from, to string) error{"linked": os.Symlink, "moved": os.Rename} {
		t.Run(name, func(t *testing.T) {
			folder, other := t.TempDir(), filepath.Join(t.TempDir(), "other")
			s := newSite(t, folder)
			s.insert("ada", []byte("the only copy"))
			before := keys(t, folder)
			testenv.Check(t, rename(folder, other))
			_, err := s.with(media.Config{Primary: location(t, other)}).stores.Sweep(t.Context(), media.Sweep{Before: tomorrow()})
			if errors.Is(err, os.ErrNotExist) != (name == "moved") {
				t.Errorf("got %v, want an error only for a folder that posts name and that is gone", err)
			}
			for _, key := range before {
				testenv.ReadFile(t, filepath.Join(other, key))
			}
		})
	}
}

func TestSweepFreesNothingWhenTheDatabaseFails(t *testing.T) {
	folder := t.TempDir()
	s := newSite(t, folder)
	s.insert("ada", []byte("owned"))
	before := keys(t, folder)
	if _, err := siteOn(t, noLookups{s.Store}, media.Config{}).stores.Sweep(t.Context(), media.Sweep{Before: tomorrow()}); err == nil {
		t.Error("the sweep reported no failure")
	}
	wantKeys(t, folder, before...)
}

type noLookups struct{ store.Store }

func (noLookups) Post(context.Context, blog.Login, blog.PostID) (blog.Post, bool, error) {
	return blog.Post{}, false, errors.New("no quorum")
}

func TestAnAccountCanBeDeletedAfterItsFolderIsGone(t *testing.T) {
	folder := t.TempDir()
	s := newSite(t, folder)
	s.insert("ada", []byte("lost"))
	testenv.Check(t, os.RemoveAll(folder))
	testenv.Check(t, s.with(media.Config{}).Accounts.Delete(t.Context(), blog.Operator, "ada"))
	if _, err := os.Stat(folder); err == nil {
		t.Error("a folder that is no longer configured was made again")
	}
}

func TestADeletedPostsBrokenStoreDoesNotBlockDeletingTheAccount(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "media")
	s := newSite(t, folder)
	testenv.Check(t, s.Posts.Delete(t.Context(), blog.Operator, "ada", s.insert("ada", []byte("deleted")).ID))
	testenv.Check(t, os.RemoveAll(folder))
	testenv.Check(t, os.WriteFile(folder, []byte("not a folder"), 0o600))
	testenv.Check(t, s.with(media.Config{}).Accounts.Delete(t.Context(), blog.Operator, "ada"))
	// Delete answers as soon as the account is hidden, however its erasure ends.
	user, err := s.Store.User(t.Context(), "ada")
	testenv.Check(t, err)
	if user.Standing != blog.Deleted {
		t.Errorf("the account is left as %q", user.Standing)
	}
}
