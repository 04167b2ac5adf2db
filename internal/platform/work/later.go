package work

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// taskAt dates the task so that its one run counts as following any late write, and its retries start from then.
func taskAt(due time.Time, seed blog.ID, event blog.Event) blog.Task {
	due, uuid := due.Truncate(time.Millisecond), seed.UUID()
	return blog.Task{Due: due, ID: blog.ID(blog.PostIDAt(due.Add(-lateWrite), [8]byte(uuid[8:]))), Event: event}
}

// Later stores a task that is not done before a time. The time and an id name it.
func (q *Queue) Later(ctx context.Context, due time.Time, id blog.ID, event blog.Event) error {
	return q.config.Store.AddTask(ctx, taskAt(due, id, event))
}

// Cancel spares the site a task of Later's. If that fails, the task is done after all.
func (q *Queue) Cancel(due time.Time, id blog.ID) { q.finish(taskAt(due, id, blog.Event{})) }

// isEarly reports whether a task of Later's has yet to fall due. Any other is dated when it was made.
func isEarly(task blog.Task) bool {
	return task.Due.After(time.Now()) && task.Due.Sub(task.ID.Time()) == lateWrite
}

// Soon stores a task of Later's without holding up its caller, if isNeeded says so. A crash in that moment loses the task.
func (q *Queue) Soon(due time.Time, id blog.ID, event blog.Event, isNeeded func(context.Context) (bool, error)) {
	store := func() {
		ctx := context.WithoutCancel(q.ctx)
		needed, err := isNeeded(ctx)
		if needed {
			err = q.Later(ctx, due, id, event)
		}
		if err != nil {
			q.config.Log.Warn("could not store a task", "kind", event.Kind, "error", err)
		}
	}
	key := new(byte)
	if !q.claim(key, true) {
		store()
		return
	}
	go func() {
		defer q.release(key)
		store()
	}()
}
