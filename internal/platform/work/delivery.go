package work

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

// ErrBusy makes a task wait for a few seconds, and is not counted as its failure.
var ErrBusy = errors.New("there is no room for this task now")

// HandleDeliveries is Handle for tasks that wait for someone outside the site, or for another program. They take
// no room from other tasks, so the handler must bound how many of them it lets wait.
func (q *Queue) HandleDeliveries(kind blog.EventKind, handler Handler) {
	q.handlers[kind], q.deliveries[kind] = handler, true
}

// Enqueue stores a task that follows no change, and does it in the background.
func (q *Queue) Enqueue(ctx context.Context, event blog.Event) error {
	event.Landed = true
	staged, err := q.Stage(ctx, event)
	if err == nil {
		staged.run()
	}
	return err
}

// Staged is a stored task whose change is under way. One of Start, Drop and Leave must follow.
type Staged struct {
	queue  *Queue
	task   blog.Task
	isOurs bool
}

// Stage is the first half of Commit, for a task that tells of a change and so must know whether that was made.
func (q *Queue) Stage(ctx context.Context, event blog.Event) (*Staged, error) {
	staged := &Staged{queue: q, task: newTask(event, q.holdTime())}
	staged.isOurs = q.claimTask(staged.task)
	if err := q.config.Store.AddTask(context.WithoutCancel(ctx), staged.task); err != nil {
		staged.Leave()
		return nil, err
	}
	return staged, nil
}

// Start stores that the change has Landed, since a later one may hide that, and does the task in the background.
func (s *Staged) Start(ctx context.Context) {
	s.task.Event.Landed = true
	if err := s.queue.config.Store.AddTask(context.WithoutCancel(ctx), s.task); err != nil {
		s.queue.config.Log.WarnContext(ctx, "could not mark a task's change as made", "kind", s.task.Event.Kind, "error", err)
	}
	s.run()
}

func (s *Staged) run() {
	if s.isOurs {
		go func() {
			defer s.Leave()
			s.queue.run(s.task, true)
		}()
	}
}

// Drop is for a change that was refused.
func (s *Staged) Drop() {
	s.queue.finish(s.task)
	s.Leave()
}

// Leave is for a change that may yet land. The task is done when it falls due, and again once that can no longer happen.
func (s *Staged) Leave() {
	if s.isOurs {
		s.queue.release(s.task.ID)
	}
}
