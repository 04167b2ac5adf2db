// Package work runs what must outlive a request: tasks, which follow up on one
// event each, and periodic jobs. Both are kept in the site's own store.
//
// A handler makes the store agree with itself. It may run twice, on two
// instances at once, and for a change that never landed.
package work

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Store is the part of store.Store that work uses.
type Store interface {
	AddTask(ctx context.Context, task blog.Task) error
	FinishTask(ctx context.Context, task blog.Task) error
	DueTasks(ctx context.Context, by time.Time, limit int) ([]blog.Task, error)
	Job(ctx context.Context, name string) (blog.Job, error)
	ReplaceJob(ctx context.Context, job blog.Job, oldRevision int64) (bool, error)
}

// Config is what a Queue needs.
type Config struct {
	Store Store
	// Wait is how long a caller waits for a task that it has started; 0 is until it ends.
	Wait time.Duration
	// Alone says that no other server uses the store, so that nothing need be held against one.
	Alone bool
	// OnDone is told of each run of a task or a job, by its kind or name.
	OnDone func(name string, err error)
	Log    *slog.Logger
}

const (
	// maxRunning bounds an instance's tasks. Further ones wait in the store.
	maxRunning = 64
	// holdTime is how far ahead a running task or job is due, which keeps other instances from it.
	holdTime        = 30 * time.Second
	renewInterval   = holdTime / 3
	pollInterval    = 5 * time.Second
	backlogInterval = 250 * time.Millisecond
	// lateWrite is how long after it was sent a write may still land.
	lateWrite = 10 * time.Minute
)

// Handler follows up on an event.
type Handler func(ctx context.Context, event blog.Event) error

// Queue is one instance's part in a site's work.
type Queue struct {
	config   Config
	handlers map[blog.EventKind]Handler
	// deliveries are the kinds of task that wait for someone outside.
	deliveries map[blog.EventKind]bool
	jobs       []Job

	// ctx ends when the Queue is closed.
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	woken   chan struct{}

	mu sync.Mutex
	// running has the ids of this instance's tasks, and the names of its jobs. Those that are true count toward maxRunning.
	running map[any]bool
	counted int
	// releaseMarker is set while the Queue serves. See Serve.
	releaseMarker func() blog.Task
}

type backgroundKey struct{}

// InBackground marks work that no request waits for.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether ctx is that of a task or a job, and not of a request.
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// New returns a Queue, which must be closed before its store is.
func New(config Config) *Queue {
	q := &Queue{config: config, handlers: map[blog.EventKind]Handler{}, deliveries: map[blog.EventKind]bool{}, running: map[any]bool{}, woken: make(chan struct{}, 1)}
	q.ctx, q.stop = context.WithCancel(InBackground(context.Background()))
	return q
}

// Handle sets the handler of a kind of event. It comes before any use of the Queue.
func (q *Queue) Handle(kind blog.EventKind, handler Handler) { q.handlers[kind] = handler }

// Emit follows up at once on a change that has been made, and stores a task only if that fails.
// It is for small things that a repair would also put right.
func (q *Queue) Emit(ctx context.Context, event blog.Event) {
	ctx = context.WithoutCancel(ctx)
	err := q.handlers[event.Kind](ctx, event)
	if err == nil {
		return
	}
	if err := q.Retry(ctx, event, err); err != nil {
		q.config.Log.ErrorContext(ctx, "could not store a task; the next repair makes up for it", "kind", event.Kind, "error", err)
	}
}

// Retry stores a task for work that has just failed.
func (q *Queue) Retry(ctx context.Context, event blog.Event, failure error) error {
	return q.config.Store.AddTask(ctx, q.failed(newTask(event, 0), failure))
}

// Commit stores a task for an event, makes the change, and then starts the task. Whatever
// happens after the change has begun, the task is done. It returns the change's error.
func (q *Queue) Commit(ctx context.Context, event blog.Event, change func(context.Context) error) error {
	return q.commit(ctx, event, change, q.config.Wait)
}

// Submit is Commit for a task that is itself the change. It waits for it at least so long.
func (q *Queue) Submit(ctx context.Context, event blog.Event, wait time.Duration) error {
	if q.config.Wait == 0 {
		wait = 0
	}
	return q.commit(ctx, event, func(context.Context) error { return nil }, max(wait, q.config.Wait))
}

func (q *Queue) commit(ctx context.Context, event blog.Event, change func(context.Context) error, wait time.Duration) error {
	task, uncut := newTask(event, q.holdTime()), context.WithoutCancel(ctx)
	isOurs := q.claimTask(task)
	err := q.config.Store.AddTask(uncut, task)
	if err == nil {
		// After a failure the task stays, since the change may yet land.
		err = change(uncut)
	}
	if !isOurs {
		return err
	}
	if err != nil {
		q.release(task.ID)
		return err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer q.release(task.ID)
		q.run(task, true)
	}()
	var timeout <-chan time.Time
	if wait > 0 {
		timeout = time.After(wait)
	}
	select {
	case <-done:
	case <-timeout:
	case <-ctx.Done():
	}
	return nil
}

// claim reports false if this instance is running the task or job, has no room for it, or is closing.
func (q *Queue) claim(key any, counts bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, isRunning := q.running[key]; isRunning || counts && q.counted >= maxRunning || q.ctx.Err() != nil {
		return false
	}
	if q.running[key] = counts; counts {
		q.counted++
	}
	q.workers.Add(1)
	return true
}

func (q *Queue) claimTask(task blog.Task) bool {
	return q.claim(task.ID, !q.deliveries[task.Event.Kind])
}

func (q *Queue) countRunning() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.running)
}

func (q *Queue) release(key any) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running[key] {
		q.counted--
	}
	delete(q.running, key)
	q.workers.Done()
}

func (q *Queue) holdTime() time.Duration {
	if q.config.Alone {
		return 0
	}
	return holdTime
}

// Stop cuts the running work short, and waits for it. It stays in the store, for any instance to go on with.
func (q *Queue) Stop() {
	q.mu.Lock()
	q.stop()
	q.mu.Unlock()
	q.workers.Wait()
}
