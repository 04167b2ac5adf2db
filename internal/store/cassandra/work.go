package cassandra

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const (
	// taskSlot is the time that one partition of tasks covers. The cursor also stays
	// that far behind, for a task that lands late or comes from a slow clock.
	taskSlot = 10 * time.Minute
	// finishedLifetime is how long a finished task's row waits for the cursor to pass it.
	finishedLifetime = 14 * 24 * time.Hour
	// taskCursor is the row of jobs whose Due is the first slot that may have an unfinished task.
	taskCursor = "tasks"
)

var (
	taskColumns = []string{"slot", "due", "id", "event", "failures"}
	tasksTable  = table.New(table.Metadata{Name: "tasks", Columns: taskColumns, PartKey: taskColumns[:1], SortKey: taskColumns[1:3]})
	insertTask  = cql(tasksTable.InsertBuilder().TimestampNamed("at").TTLNamed("ttl").ToCql())
	selectTasks = cql("SELECT slot, due, id, event, failures FROM tasks WHERE slot = ? AND (due, id) > (?, ?) LIMIT ?", []string{"slot", "due", "id", "limit"})

	jobColumns = []string{"name", "due", "cursor", "revision"}
	jobsTable  = table.New(table.Metadata{Name: "jobs", Columns: jobColumns, PartKey: jobColumns[:1]})
	insertJob  = cql(jobsTable.InsertBuilder().Unique().ToCql())
	updateJob  = cql(jobsTable.UpdateBuilder(jobColumns[1:]...).If(qb.EqNamed("revision", "old_revision")).ToCql())
	selectJob  = cql(jobsTable.Get(jobColumns...))
)

type taskRow struct {
	Slot, Due int64
	ID        gocql.UUID
	Event     string
	Failures  int
}

func rowOfTask(task blog.Task) taskRow {
	return taskRow{Slot: task.Due.Truncate(taskSlot).UnixMilli(), Due: task.Due.UnixMilli(), ID: timeUUID(task.ID), Failures: task.Failures}
}

// AddTask implements store.Work.
func (s *Store) AddTask(ctx context.Context, task blog.Task) error {
	event, err := json.Marshal(task.Event)
	if err != nil {
		return err
	}
	row := rowOfTask(task)
	row.Event = string(event)
	at := task.Due.UnixMicro()
	if task.Event.Landed {
		at++
	}
	return s.write(ctx, insertTask.withRow(row, qb.M{"at": at, "ttl": 0}))
}

// FinishTask implements store.Work.
func (s *Store) FinishTask(ctx context.Context, task blog.Task) error {
	return s.write(ctx, insertTask.withRow(rowOfTask(task), qb.M{"at": deletedForGood, "ttl": qb.TTL(finishedLifetime)}))
}

// DueTasks implements store.Work. It moves the cursor past the slots that it finds finished.
func (s *Store) DueTasks(ctx context.Context, by time.Time, limit int) (tasks []blog.Task, _ error) {
	cursor, err := s.Job(ctx, taskCursor)
	if err != nil {
		return nil, err
	}
	for slot := cursor.Due; !slot.IsZero() && !slot.After(by) && len(tasks) < limit; slot = slot.Add(taskSlot) {
		found, err := s.tasksIn(ctx, slot, by, limit-len(tasks))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, found...)
	}
	settled := time.Now().Add(-taskSlot)
	if by.Before(settled) {
		settled = by
	}
	if len(tasks) > 0 && tasks[0].Due.Before(settled) {
		settled = tasks[0].Due
	}
	return tasks, s.moveTaskCursor(ctx, cursor, settled)
}

func (s *Store) moveTaskCursor(ctx context.Context, cursor blog.Job, to time.Time) error {
	if to = to.Truncate(taskSlot); !to.After(cursor.Due) {
		return nil
	}
	// If another instance was first, its place is as good.
	_, err := s.ReplaceJob(ctx, blog.Job{Name: taskCursor, Due: to, Revision: rand.Int64() | 1}, cursor.Revision) //nolint:gosec // It is no secret.
	return err
}

// startTaskCursor comes before a site's first task.
func (s *Store) startTaskCursor(ctx context.Context) error {
	cursor, err := s.Job(ctx, taskCursor)
	if err != nil {
		return err
	}
	if cursor.Revision != 0 {
		return nil
	}
	return s.moveTaskCursor(ctx, cursor, time.Now().Add(-taskSlot))
}

func (s *Store) tasksIn(ctx context.Context, slot, by time.Time, limit int) (tasks []blog.Task, _ error) {
	start := taskRow{Slot: slot.UnixMilli(), ID: timeUUID(endOfTime)}
	for row, err := range walkRows(start, blog.PageSize, func(after taskRow, limit int) ([]taskRow, error) {
		return list[taskRow](ctx, s, selectTasks.withRow(after, qb.M{"limit": limit}))
	}) {
		if err != nil {
			return nil, err
		}
		if row.Due > by.UnixMilli() || len(tasks) == limit {
			break
		}
		if row.Event == "" {
			continue
		}
		task := blog.Task{Due: store.TimeOfMilliseconds(row.Due), ID: blog.IDFromUUID(row.ID), Failures: row.Failures}
		if err := json.Unmarshal([]byte(row.Event), &task.Event); err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

type jobRow struct {
	Name     string
	Due      int64
	Cursor   string
	Revision int64
}

// Job implements store.Work.
func (s *Store) Job(ctx context.Context, name string) (blog.Job, error) {
	row, _, err := get[jobRow](ctx, s, selectJob.with(qb.M{"name": name}))
	return blog.Job{Name: name, Due: store.TimeOfMilliseconds(row.Due), Cursor: row.Cursor, Revision: row.Revision}, err
}

// ReplaceJob implements store.Work.
func (s *Store) ReplaceJob(ctx context.Context, job blog.Job, oldRevision int64) (bool, error) {
	row := jobRow{Name: job.Name, Due: store.Milliseconds(job.Due), Cursor: job.Cursor, Revision: job.Revision}
	if oldRevision == 0 {
		return s.writeRevision(ctx, insertJob.withRow(row, nil), job.Revision)
	}
	return s.writeRevision(ctx, updateJob.withRow(row, qb.M{"old_revision": oldRevision}), job.Revision)
}
