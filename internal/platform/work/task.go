package work

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	firstRetry, longestRetry = 5 * time.Second, time.Hour
	// A task that still fails after giveUpAfter is dropped, and left to the periodic repair.
	giveUpAfter = 7 * 24 * time.Hour
)

func newTask(event blog.Event, dueIn time.Duration) blog.Task {
	return blog.Task{ID: blog.NewID(time.Now()), Event: event, Due: after(dueIn)}
}

func after(wait time.Duration) time.Time { return time.Now().Add(wait).Truncate(time.Millisecond) }

// run does a task that this instance has claimed. Unless its change is known to have landed,
// it is done once more when that can no longer happen.
func (q *Queue) run(task blog.Task, landed bool) {
	began, release := time.Now(), q.hold(task, false)
	err := q.handle(q.ctx, task.Event)
	task = release()
	next := task
	switch lastWrite := task.ID.Time().Add(lateWrite); {
	case err == nil && (landed || began.After(lastWrite)):
		q.config.OnDone(string(task.Event.Kind), nil)
		q.finish(task)
		return
	case err == nil:
		q.config.OnDone(string(task.Event.Kind), nil)
		next.Due = after(time.Until(lastWrite) + time.Second)
	case q.ctx.Err() != nil:
		next.Due = after(0)
	case errors.Is(err, ErrBusy):
		next.Due = after(firstRetry)
	case time.Since(task.ID.Time()) > giveUpAfter:
		q.config.Log.Error("gave up on a task", "kind", task.Event.Kind, "error", err)
		q.finish(task)
		return
	default:
		next = q.failed(task, err)
	}
	q.move(task, next)
}

// handle keeps a handler's panic from ending the server at every start.
func (q *Queue) handle(ctx context.Context, event blog.Event) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v", failure)
		}
	}()
	handler, known := q.handlers[event.Kind]
	if !known {
		return errors.New("this release has no such task")
	}
	return handler(ctx, event)
}

// failed reports a failure, and returns the task's retry.
func (q *Queue) failed(task blog.Task, err error) blog.Task {
	q.config.OnDone(string(task.Event.Kind), err)
	q.config.Log.Warn("a task failed, and will be tried again", "kind", task.Event.Kind, "error", err)
	task.Due = after(min(firstRetry<<min(task.Failures, 10), longestRetry))
	task.Failures++
	return task
}

// move stores next in a task's place, and returns the one that is stored. A failure only makes the task run sooner, or twice.
func (q *Queue) move(task, next blog.Task) blog.Task {
	if next.Due.Equal(task.Due) {
		return task
	}
	if err := q.config.Store.AddTask(context.WithoutCancel(q.ctx), next); err != nil {
		q.config.Log.Warn("could not put a task off", "kind", task.Event.Kind, "error", err)
		return task
	}
	q.finish(task)
	return next
}

func (q *Queue) finish(task blog.Task) {
	if err := q.config.Store.FinishTask(context.WithoutCancel(q.ctx), task); err != nil {
		q.config.Log.Warn("could not mark a task as done, so it will run again", "kind", task.Event.Kind, "error", err)
	}
}

// hold keeps putting a task off until release is called, which returns it as it is stored.
// With isMarker it is also dated anew each time, so that it tells when the process last lived.
func (q *Queue) hold(task blog.Task, isMarker bool) (release func() blog.Task) {
	if q.config.Alone {
		return func() blog.Task { return task }
	}
	renew := func() {
		next := task
		if next.Due = after(holdTime); isMarker {
			next.ID = blog.NewID(time.Now())
		}
		task = q.move(task, next)
	}
	if time.Until(task.Due) < renewInterval {
		renew()
	}
	stop := every(renewInterval, renew)
	return func() blog.Task {
		stop()
		return task
	}
}

// every calls do at intervals until stop is called, which waits for a call that is under way.
func every(interval time.Duration, do func()) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
				do()
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}
