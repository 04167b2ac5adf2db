package work

import (
	"context"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Serve takes up the tasks and jobs that are due, until the Queue is stopped. It is for servers only.
//
// It first stores a marker: a task for blog.ServerDied, which it puts off for as long as it lives.
func (q *Queue) Serve(ctx context.Context) error {
	marker := newTask(blog.Event{Kind: blog.ServerDied}, q.holdTime())
	if err := q.config.Store.AddTask(ctx, marker); err != nil {
		return err
	}
	q.releaseMarker = q.hold(marker, true)
	q.workers.Go(func() {
		for ticks, isFailing := time.Tick(pollInterval), false; ; {
			err := errors.Join(q.startTasks(marker.ID), q.startJobs())
			if err != nil && !isFailing && q.ctx.Err() == nil {
				q.config.Log.Warn("could not look for work", "error", err)
			}
			isFailing = err != nil
			select {
			case <-q.ctx.Done():
				return
			case <-ticks:
			case <-q.woken:
			}
		}
	})
	return nil
}

// wake makes a server look for work at once.
func (q *Queue) wake() {
	select {
	case q.woken <- struct{}{}:
	default:
	}
}

// startTasks starts as many of the due tasks as there is room for. While there are more, it soon looks again.
func (q *Queue) startTasks(marker blog.ID) error {
	limit, started := 2*maxRunning+q.countRunning(), 0
	tasks, err := q.config.Store.DueTasks(q.ctx, time.Now(), limit)
	for _, task := range tasks {
		if task.ID != marker && q.claimTask(task) {
			started++
			go func() {
				defer q.release(task.ID)
				// A lone server's writes have ended with it.
				q.run(task, task.Event.Landed || q.config.Alone && task.Event.Kind == blog.ServerDied)
			}()
		}
	}
	if len(tasks) == limit && started > 0 {
		time.AfterFunc(backlogInterval, q.wake)
	}
	return err
}

// Close stops the Queue. Unless the process has left nothing half done, it keeps its marker, and so starts a repair.
func (q *Queue) Close(isClean bool) {
	q.Stop()
	if q.releaseMarker == nil {
		return
	}
	marker := q.releaseMarker()
	if q.releaseMarker = nil; isClean {
		q.finish(marker)
	}
}

// Drain does the stored tasks now, whenever they are due. It leaves the markers of servers, deliveries, and what is for Later.
func (q *Queue) Drain(ctx context.Context) error {
	seen := map[blog.ID]bool{}
	var failures []error
	for isNew := true; isNew; {
		tasks, err := q.config.Store.DueTasks(ctx, time.Now().Add(longestRetry), len(seen)+blog.PageSize)
		if err != nil {
			return err
		}
		isNew = false
		for _, task := range tasks {
			if seen[task.ID] || task.Event.Kind == blog.ServerDied || q.deliveries[task.Event.Kind] || isEarly(task) {
				seen[task.ID] = true
				continue
			}
			seen[task.ID], isNew = true, true
			if err := q.handle(ctx, task.Event); err != nil {
				failures = append(failures, err)
				continue
			}
			// A new one stays, since its change may yet land.
			if time.Since(task.ID.Time()) > lateWrite {
				q.finish(task)
			}
		}
	}
	return errors.Join(failures...)
}
