package store

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Work holds tasks and periodic jobs. A backup leaves out all but those of federation, since a restore repairs all that it loads.
type Work interface {
	// AddTask takes one that is due no more than a few minutes ago. It replaces the same task whose event had not Landed.
	AddTask(ctx context.Context, task blog.Task) error
	FinishTask(ctx context.Context, task blog.Task) error
	// DueTasks returns the first of the unfinished tasks that are due by a time, in the order of Due.
	DueTasks(ctx context.Context, by time.Time, limit int) ([]blog.Task, error)
	// Job has only its Name if it is not stored.
	Job(ctx context.Context, name string) (blog.Job, error)
	// ReplaceJob reports false if the stored job is not at oldRevision.
	ReplaceJob(ctx context.Context, job blog.Job, oldRevision int64) (bool, error)
}
