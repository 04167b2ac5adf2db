package backup

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/federation"
)

// These are restored only to a site that takes the backed-up one's place, and so must sign as it did and keep its promises.

var federationSection = section{
	blank: func() record { return &federationRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return writeAll(d, d.Store.AllRecords(ctx), func(r blog.Record) record { return &federationRecord{r} })
	},
}

type federationRecord struct{ blog.Record }

func (*federationRecord) kind() string        { return "federation" }
func (*federationRecord) users() []blog.Login { return nil }

func (r *federationRecord) check() error {
	if r.Shelf == "" {
		return errors.New("a record of federation needs a shelf")
	}
	return nil
}

func (r *federationRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	there, found, err := to.Store.Record(ctx, r.RecordKey)
	if err != nil {
		return false, err
	}
	// A server that was started on the empty site may have made a key of its own.
	if to.target != successor || found && (r.RecordKey != federation.SiteKey || there.Body == r.Body) {
		return false, nil
	}
	return true, to.Store.PutRecord(ctx, r.Record)
}

var taskSection = section{blank: func() record { return &taskRecord{} }, dump: dumpTasks}

// taskRecord is something that is still to be sent to another server, or to be done for one.
type taskRecord struct {
	ID    blog.ID    `json:"id"`
	Event blog.Event `json:"event"`
}

func (*taskRecord) kind() string        { return "task" }
func (*taskRecord) users() []blog.Login { return nil }

func (r *taskRecord) check() error {
	if r.ID.IsZero() || !r.Event.Kind.IsFederation() {
		return errors.New("a task needs an id, and must be one of federation")
	}
	return nil
}

func dumpTasks(ctx context.Context, d *dump) error {
	const longestWait = 2 * time.Hour
	tasks, err := d.Store.DueTasks(ctx, time.Now().Add(longestWait), math.MaxInt32)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if !task.Event.Kind.IsFederation() {
			continue
		}
		if err := d.write(&taskRecord{ID: task.ID, Event: task.Event}); err != nil {
			return err
		}
	}
	return nil
}

// restore leaves a mark, so that a later run does not bring the task back once it is done.
func (r *taskRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	now := time.Now().UTC().Truncate(time.Second)
	mark := blog.Record{RecordKey: blog.RecordKey{Shelf: "restored " + r.ID.String()}, Body: "{}", ExpiresAt: now.AddDate(1, 0, 0)}
	_, found, err := to.Store.Record(ctx, mark.RecordKey)
	if err != nil {
		return false, err
	}
	if found || to.target != successor {
		return false, nil
	}
	if err := to.Store.AddTask(ctx, blog.Task{Due: now, ID: r.ID, Event: r.Event}); err != nil {
		return false, err
	}
	return true, to.Store.PutRecord(ctx, mark)
}
