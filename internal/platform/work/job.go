package work

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// jobRetry is how long a job that has failed waits before it goes on.
const jobRetry = time.Minute

// Job is work that one of a site's servers does at intervals.
type Job struct {
	Name  string
	Every time.Duration
	// Run goes on from a cursor, which is empty at the start. It tells reached how far it has got.
	Run func(ctx context.Context, cursor string, reached func(cursor string)) error
}

// Schedule adds a job. It comes before Serve. A job is first due one interval after a site first has it.
func (q *Queue) Schedule(job Job) { q.jobs = append(q.jobs, job) }

// Restart makes a job begin again now, even if it is running.
func (q *Queue) Restart(ctx context.Context, name string) error {
	for {
		stored, err := q.config.Store.Job(ctx, name)
		if err != nil {
			return err
		}
		replaced, err := q.replace(ctx, &stored, 0, "")
		if err != nil {
			return err
		}
		if replaced {
			q.wake()
			return nil
		}
	}
}

// Begin is Restart for a job that is not under way.
func (q *Queue) Begin(ctx context.Context, name string) error {
	stored, err := q.config.Store.Job(ctx, name)
	if err != nil {
		return err
	}
	if stored.Cursor != "" {
		return nil
	}
	return q.Restart(ctx, name)
}

// replace reports false if another has written the job since stored was read. Otherwise it updates stored.
func (q *Queue) replace(ctx context.Context, stored *blog.Job, dueIn time.Duration, cursor string) (bool, error) {
	next := blog.Job{Name: stored.Name, Due: after(dueIn), Cursor: cursor, Revision: rand.Int64() | 1} //nolint:gosec // It must differ, but is no secret.
	replaced, err := q.config.Store.ReplaceJob(ctx, next, stored.Revision)
	if replaced {
		*stored = next
	}
	return replaced, err
}

func (q *Queue) startJobs() error {
	var failures []error
	for _, job := range q.jobs {
		if !q.claim(job.Name, true) {
			continue
		}
		stored, isOurs, err := q.takeJob(job)
		if failures = append(failures, err); !isOurs {
			q.release(job.Name)
			continue
		}
		go func() {
			defer q.release(job.Name)
			q.runJob(job, stored)
		}()
	}
	return errors.Join(failures...)
}

func (q *Queue) takeJob(job Job) (stored blog.Job, isOurs bool, _ error) {
	stored, err := q.config.Store.Job(q.ctx, job.Name)
	if err != nil {
		return stored, false, err
	}
	if stored.Revision == 0 {
		_, err := q.replace(q.ctx, &stored, job.Every, "")
		return stored, false, err
	}
	if stored.Due.After(time.Now()) {
		return stored, false, nil
	}
	isOurs, err = q.replace(q.ctx, &stored, q.holdTime(), stored.Cursor)
	return stored, isOurs, err
}

// runJob stores its cursor as it goes, and stops if the job has been restarted or taken over.
func (q *Queue) runJob(job Job, stored blog.Job) {
	ctx, cancel := context.WithCancel(q.ctx)
	defer cancel()
	var cursor atomic.Pointer[string]
	from := stored.Cursor
	cursor.Store(&from)
	stop := every(renewInterval, func() {
		replaced, err := q.replace(ctx, &stored, q.holdTime(), *cursor.Load())
		if err != nil {
			return // The next renewal finds out.
		}
		if !replaced {
			cancel()
		}
	})
	err := job.Run(ctx, from, func(reached string) { cursor.Store(&reached) })
	stop()
	dueIn, reached := job.Every, ""
	switch {
	case err == nil:
		q.config.OnDone(job.Name, nil)
	case ctx.Err() != nil:
		dueIn, reached = 0, *cursor.Load()
	default:
		q.config.OnDone(job.Name, err)
		q.config.Log.Warn("a job failed, and will go on later", "job", job.Name, "error", err)
		// One that got nowhere is likely to fail again.
		if dueIn, reached = jobRetry, *cursor.Load(); reached == from {
			dueIn = min(10*jobRetry, job.Every)
		}
	}
	if _, err := q.replace(context.WithoutCancel(ctx), &stored, dueIn, reached); err != nil {
		q.config.Log.Warn("could not store where a job stands, so part of it will run again", "job", job.Name, "error", err)
	}
}
