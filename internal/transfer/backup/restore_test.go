package backup

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestRestoreKeepsEverythingAndCanBeRepeated(t *testing.T) {
	source := newSite(t).populate()
	path := source.save()
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		target := siteOn(t, database, t.TempDir())
		var announced atomic.Bool
		target.Notices.Listen(func(change blog.Change) { announced.CompareAndSwap(false, change.Kind == blog.AnythingChanged) })
		wantEqual(t, "the first run", target.restore(path, false), Result{Added: Tally{Users: 3, Subscriptions: 3, Posts: 3, Bytes: 146}})
		wantEqual(t, "caches are told that anything may have changed", announced.Load(), true)
		wantEqual(t, "the second run", target.restore(path, false), Result{})
		wantEqual(t, "contents", target.contents(), source.contents())
	})
}

func TestRestoreUndoesNoLaterChange(t *testing.T) {
	source := newSite(t).populate()
	edited, deleted := source.addPost("ada", "edited"), source.addPost("ada", "deleted")
	path := source.save()
	successor := newSite(t)
	successor.restore(path, false)
	for name, s := range map[string]*testSite{"the same site": source, "its successor": successor} {
		ctx := t.Context()
		testenv.Check(t, s.Store.EditPost(ctx, "ada", edited.ID, blog.Edit{Caption: new("changed")}))
		testenv.Check(t, s.Posts.Delete(ctx, blog.Operator, "ada", deleted.ID))
		testenv.Check(t, s.Accounts.Delete(ctx, blog.Operator, "мария"))
		testenv.Check(t, s.Accounts.SetPassword(ctx, "ada", "another password"))
		before := s.contents()
		result := s.restore(path, false)
		wantEqual(t, name+": added", result.Added, Tally{})
		wantEqual(t, name, s.contents(), before)
	}
}

// dyingStore fails every write after the first few, as if the process had been killed.
type dyingStore struct {
	store.Store
	writesLeft atomic.Int64
}

var errKilled = errors.New("killed")

func (s *dyingStore) unlessDead(write func() error) error {
	if s.writesLeft.Add(-1) < 0 {
		return errKilled
	}
	return write()
}

func (s *dyingStore) CreateUser(ctx context.Context, user blog.User) (created bool, err error) {
	err = s.unlessDead(func() error {
		created, err = s.Store.CreateUser(ctx, user)
		return err
	})
	return created, err
}

func (s *dyingStore) AddEdge(ctx context.Context, edge blog.Edge) error {
	return s.unlessDead(func() error { return s.Store.AddEdge(ctx, edge) })
}

func (s *dyingStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	return s.unlessDead(func() error { return s.Store.AddPost(ctx, post, files) })
}

func TestRestoreCarriesOnFromAnyInterruption(t *testing.T) {
	source := newSite(t).populate()
	path := source.save()
	const writes = 4 + 3 + 3 + 1 // users, subscriptions, posts, and a mark
	for survived := range int64(writes) {
		target := newSite(t)
		dying := &dyingStore{Store: target.Store}
		dying.writesLeft.Store(survived)
		if _, err := open(t, path).Restore(t.Context(), siteOn(t, dying, "db").parts(), false); !errors.Is(err, errKilled) {
			t.Fatalf("after %d writes: got %v, want the interruption", survived, err)
		}
		target.restore(path, false)
		wantEqual(t, "contents", target.contents(), source.contents())
	}
}

func TestRestoreBringsBackLostFiles(t *testing.T) {
	folder := t.TempDir()
	s := siteOn(t, testenv.OpenSQLite(t, t.TempDir()), folder).populate()
	before, path := s.contents(), s.save()
	testenv.Check(t, os.RemoveAll(folder))

	// Neither of two nights' backups without the files takes the place of the one that has them.
	for range 2 {
		saved, err := Save(t.Context(), s.parts(), path)
		testenv.Check(t, err)
		wantEqual(t, "files named as lost", len(saved.Damages), 6)
	}
	wantEqual(t, "posts mended by a backup that lacks them", siteOn(t, s.Store, "db").restore(path, false).Added.Posts, 0)
	wantEqual(t, "posts mended", siteOn(t, s.Store, "db").restore(path+OlderSuffix, false).Added.Posts, 3)
	wantEqual(t, "contents", s.contents(), before)
}

func TestRestoreMixesSitesOnlyWhenAsked(t *testing.T) {
	path := newSite(t).populate().save()
	target := newSite(t)
	target.addUsers("мария", "gone")
	target.addPost("мария", "her own")
	theirs := target.contents()
	wantRefusal := func() {
		t.Helper()
		if _, err := open(t, path).Restore(t.Context(), target.parts(), false); !errors.Is(err, ErrOtherSite) {
			t.Fatalf("got %v, want %v", err, ErrOtherSite)
		}
	}
	wantRefusal()
	wantEqual(t, "after the refusal", target.contents(), theirs)

	want := Result{
		Added:   Tally{Users: 2, Subscriptions: 1, Posts: 2, Bytes: 58},
		Taken:   []blog.Login{"мария"},
		LeftOut: Tally{Subscriptions: 2, Posts: 1, Bytes: 88},
	}
	wantEqual(t, "the merge", target.restore(path, true), want)
	want.Added = Tally{}
	wantEqual(t, "the merge again", target.restore(path, true), want)
	wantRefusal()

	wantEqual(t, "the accounts that were here", slices.DeleteFunc(target.contents(), func(line string) bool {
		return !strings.Contains(line, "мария") && !strings.Contains(line, "gone")
	}), theirs)
	ada, err := target.Store.User(t.Context(), "ada")
	testenv.Check(t, err)
	if ada.IsAdmin() || !ada.IsActive() {
		t.Errorf("the other site's admin is %+v; want an ordinary user", ada)
	}
}

func TestRestoreGivesNothingToWhoeverTookALoginBetweenRuns(t *testing.T) {
	source := newSite(t)
	source.addUsers("ada")
	earlier := source.save()
	source.addUsers("zoe")
	source.addPost("zoe", "hers")
	source.subscribe("ada", "zoe")

	target := newSite(t)
	target.restore(earlier, false)
	target.addUsers("zoe")
	before := target.contents()
	wantEqual(t, "result", target.restore(source.save(), false), Result{Taken: []blog.Login{"zoe"}, LeftOut: Tally{Subscriptions: 1, Posts: 1, Bytes: 26}})
	wantEqual(t, "contents", target.contents(), before)
}

func TestMergeTellsApartAccountsWithoutPasswords(t *testing.T) {
	source, target := newSite(t), newSite(t)
	for s, logins := range map[*testSite][]blog.Login{source: {"ada", "zoe"}, target: {"zoe"}} {
		for _, login := range logins {
			_, err := s.Accounts.AddWithoutPassword(t.Context(), login)
			testenv.Check(t, err)
		}
	}
	path := source.save()
	for range 2 {
		wantEqual(t, "taken", target.restore(path, true).Taken, []blog.Login{"zoe"})
	}
}
