package upkeep_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// watchedStore counts writes, and holds each purge of a user until release is closed.
type watchedStore struct {
	store.Store
	posts, tasks atomic.Int64
	release      chan struct{}
}

func (s *watchedStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	s.posts.Add(1)
	return s.Store.AddPost(ctx, post, files)
}

func (s *watchedStore) AddTask(ctx context.Context, task blog.Task) error {
	s.tasks.Add(1)
	return s.Store.AddTask(ctx, task)
}

func (s *watchedStore) PurgeUser(ctx context.Context, login blog.Login) error {
	<-s.release
	return s.Store.PurgeUser(ctx, login)
}

func TestAPostStoresNoTask(t *testing.T) {
	watched := &watchedStore{Store: testenv.OpenSQLite(t, t.TempDir())}
	site := apptest.Serve(t, apptest.Alone(watched), app.Options{})
	ada, bob := site.Member("ada"), site.Member("bob")
	bob.Subscribe("ada")
	ada.Publish("plain")
	ada.Publish("#sea with @bob")
	if posts, tasks := watched.posts.Load(), watched.tasks.Load(); posts != 2 || tasks != 0 {
		t.Errorf("two posts stored %d posts and %d tasks", posts, tasks)
	}
}

func TestDeletingAnAccountDoesNotWaitForItsErasure(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		watched := &watchedStore{Store: s, release: make(chan struct{})}
		site := apptest.Serve(t, apptest.Alone(watched), app.Options{TaskWait: time.Millisecond})
		ada := site.Member("ada")
		post := ada.Publish("")
		ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)
		site.Get(post.Path()).Want(http.StatusNotFound)

		close(watched.release)
		testenv.Eventually(t, "the erasure", func() bool {
			user, err := s.User(t.Context(), "ada")
			testenv.Check(t, err)
			return user.Standing == blog.Deleted
		})
		if rows, err := s.Posts(t.Context(), "ada", blog.Span{Limit: 1}); err != nil || len(rows) > 0 {
			t.Errorf("her rows are %+v: %v", rows, err)
		}
	})
}

func TestARepairEndsWhatABlockLeftAndListsAPostUnderItsTag(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		site := apptest.Serve(t, apptest.Alone(s), app.Options{})
		site.Member("ada")
		site.Member("bob").Subscribe("ada")
		post, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "#sea", testenv.Picture(0))
		testenv.Check(t, errors.Join(s.AddPost(t.Context(), post, files), s.AddEdge(t.Context(), blog.Block.From("ada").Edge("bob"))))

		testenv.Check(t, site.Upkeep.Repair(t.Context()))
		var numbers struct{ Followers int }
		site.Get("/users/ada").Decode(&numbers)
		if reads, tagged := site.Get("/users/bob/subscriptions").Logins(), site.Get("/tags/sea").Captions(); reads != "" || numbers.Followers != 0 || tagged != "#sea" {
			t.Errorf("bob reads %q, ada has %d followers, and the tag has %q", reads, numbers.Followers, tagged)
		}
	})
}

// unreadableStore fails for one user's edges.
type unreadableStore struct{ store.Store }

func (s unreadableStore) HalfEdges(ctx context.Context, login blog.Login) ([]blog.Edge, error) {
	if login == "ada" {
		return nil, errors.New("too many tombstones")
	}
	return s.Store.HalfEdges(ctx, login)
}

func TestAUserWhoCannotBeRepairedGetsATaskAndTheJobEnds(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	site := apptest.Services(t, unreadableStore{s}, app.Options{}, "ada", "bob")
	if err := site.Upkeep.Repair(t.Context()); err == nil {
		t.Error("a command's repair reported no failure")
	}
	testenv.Check(t, site.Work.Restart(t.Context(), "repair"))
	testenv.Check(t, site.Work.Serve(t.Context()))
	testenv.Eventually(t, "the job to be put off for a week", func() bool {
		job, err := s.Job(t.Context(), "repair")
		testenv.Check(t, err)
		return time.Until(job.Due) > 24*time.Hour
	})
	tasks, err := s.DueTasks(t.Context(), time.Now().Add(time.Hour), 10)
	testenv.Check(t, err)
	if !slices.ContainsFunc(tasks, func(task blog.Task) bool { return task.Event.Kind == blog.RepairFailed && task.Event.Login == "ada" }) {
		t.Errorf("the tasks are %+v", tasks)
	}
}
