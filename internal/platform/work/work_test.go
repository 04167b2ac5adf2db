package work_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	deletion = blog.Event{Kind: blog.UserDeleted, Login: "ada"}
	errDown  = errors.New("it is down")
)

func newQueue(t *testing.T, s store.Store, wait time.Duration, handle work.Handler) *work.Queue {
	q := work.New(work.Config{Store: s, Wait: wait, OnDone: func(string, error) {}, Log: testenv.Discard})
	q.Handle(blog.UserDeleted, handle)
	q.Handle(blog.ServerDied, handle)
	t.Cleanup(func() { q.Close(true) })
	return q
}

// waiting returns the stored tasks, whenever they are due.
func waiting(t *testing.T, s store.Store) []blog.Task {
	tasks, err := s.DueTasks(t.Context(), time.Now().Add(time.Hour), 100)
	testenv.Check(t, err)
	return tasks
}

func wantWaiting(t *testing.T, s store.Store, when string, count int) {
	t.Helper()
	if tasks := waiting(t, s); len(tasks) != count {
		t.Fatalf("%s, the tasks are %+v, want %d", when, tasks, count)
	}
}

func noChange(context.Context) error { return nil }

func TestATaskIsStoredBeforeItsChangeAndDoneAfterIt(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		var steps []string
		q := newQueue(t, s, 0, func(_ context.Context, event blog.Event) error {
			steps = append(steps, "task for "+string(event.Login))
			return nil
		})
		testenv.Check(t, q.Commit(t.Context(), deletion, func(context.Context) error {
			wantWaiting(t, s, "during the change", 1)
			steps = append(steps, "change")
			return nil
		}))
		if got := strings.Join(steps, ", "); got != "change, task for ada" {
			t.Errorf("the steps were: %s", got)
		}
		wantWaiting(t, s, "afterwards", 0)
	})
}

func TestATaskWhoseChangeFailedStaysSinceTheChangeMayYetLand(t *testing.T) {
	s, runs := testenv.OpenSQLite(t, t.TempDir()), 0
	q := newQueue(t, s, 0, func(context.Context, blog.Event) error {
		runs++
		return nil
	})
	if err := q.Commit(t.Context(), deletion, func(context.Context) error { return errDown }); !errors.Is(err, errDown) {
		t.Fatalf("got %v", err)
	}
	if testenv.Check(t, q.Drain(t.Context())); runs != 1 {
		t.Errorf("it ran %d times", runs)
	}
	wantWaiting(t, s, "after an early run", 1)
}

func TestAFailureOrAPanicIsKeptForARetry(t *testing.T) {
	for name, handle := range map[string]work.Handler{
		"a failure": func(context.Context, blog.Event) error { return errDown },
		"a panic":   func(context.Context, blog.Event) error { panic("a bug") },
	} {
		s := testenv.OpenSQLite(t, t.TempDir())
		testenv.Check(t, newQueue(t, s, 0, handle).Commit(t.Context(), deletion, noChange))
		if tasks := waiting(t, s); len(tasks) != 1 || tasks[0].Failures != 1 || !tasks[0].Due.After(tasks[0].ID.Time()) {
			t.Errorf("after %s, the tasks are %+v", name, tasks)
		}
	}
}

func TestAnEmittedEventIsStoredOnlyIfItFails(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	var outcome error
	q := newQueue(t, s, 0, func(context.Context, blog.Event) error { return outcome })
	q.Emit(t.Context(), deletion)
	wantWaiting(t, s, "after a success", 0)
	outcome = errDown
	q.Emit(t.Context(), deletion)
	wantWaiting(t, s, "after a failure", 1)
}

func TestAnotherServerGoesOnWithATaskThatAStopCutShort(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		first := newQueue(t, s, time.Millisecond, func(ctx context.Context, _ blog.Event) error {
			<-ctx.Done()
			return ctx.Err()
		})
		testenv.Check(t, first.Commit(t.Context(), deletion, noChange))
		first.Close(true)

		var done atomic.Bool
		second := newQueue(t, s, 0, func(_ context.Context, event blog.Event) error {
			done.Store(event.Login == "ada")
			return nil
		})
		testenv.Check(t, second.Serve(t.Context()))
		testenv.Eventually(t, "the task", done.Load)
	})
}

func TestOnlyAnUncleanStopLeavesAMarker(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	for left, isClean := range []bool{true, false} {
		q := newQueue(t, s, 0, nil)
		testenv.Check(t, q.Serve(t.Context()))
		q.Close(isClean)
		wantWaiting(t, s, fmt.Sprint("clean: ", isClean), left)
	}
	if kind := waiting(t, s)[0].Event.Kind; kind != blog.ServerDied {
		t.Errorf("the marker is a %s", kind)
	}
}

func TestAJobGoesOnFromWhereAStoppedServerLeftIt(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		startedAt := make(chan string, 1)
		job := work.Job{Name: "walk", Every: time.Hour, Run: func(ctx context.Context, cursor string, reached func(string)) error {
			reached(cursor + "a")
			startedAt <- cursor
			<-ctx.Done()
			return ctx.Err()
		}}
		for _, want := range []string{"", "a", "aa"} {
			q := newQueue(t, s, 0, nil)
			q.Schedule(job)
			testenv.Check(t, q.Begin(t.Context(), job.Name))
			testenv.Check(t, q.Serve(t.Context()))
			if got := <-startedAt; got != want {
				t.Errorf("it went on from %q, want %q", got, want)
			}
			q.Close(true)
		}
	})
}
