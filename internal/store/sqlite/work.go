package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// AddTask implements store.Work.
func (s *Store) AddTask(ctx context.Context, task blog.Task) error {
	event, err := json.Marshal(task.Event)
	if err != nil {
		return err
	}
	return s.exec(ctx, "REPLACE INTO tasks VALUES (?, ?, ?, ?)", task.Due.UnixMilli(), task.ID.SortKey(), string(event), task.Failures)
}

// FinishTask implements store.Work.
func (s *Store) FinishTask(ctx context.Context, task blog.Task) error {
	return s.exec(ctx, "DELETE FROM tasks WHERE due = ? AND id = ?", task.Due.UnixMilli(), task.ID.SortKey())
}

func scanTask(rows *sql.Rows) (task blog.Task, _ error) {
	var due int64
	var event sql.RawBytes
	if err := rows.Scan(&due, (*idColumn)(&task.ID), &event, &task.Failures); err != nil {
		return task, err
	}
	task.Due = store.TimeOfMilliseconds(due)
	err := json.Unmarshal(event, &task.Event)
	return task, err
}

// DueTasks implements store.Work.
func (s *Store) DueTasks(ctx context.Context, by time.Time, limit int) ([]blog.Task, error) {
	return list(ctx, s, scanTask, "SELECT due, id, event, failures FROM tasks WHERE due <= ? ORDER BY due, id LIMIT ?", by.UnixMilli(), limit)
}

func scanJob(rows *sql.Rows) (job blog.Job, err error) {
	var due int64
	err = rows.Scan(&due, &job.Cursor, &job.Revision)
	job.Due = store.TimeOfMilliseconds(due)
	return job, err
}

// Job implements store.Work.
func (s *Store) Job(ctx context.Context, name string) (blog.Job, error) {
	job, _, err := get(ctx, s, scanJob, "SELECT due, cursor, revision FROM jobs WHERE name = ?", name)
	job.Name = name
	return job, err
}

// ReplaceJob implements store.Work.
func (s *Store) ReplaceJob(ctx context.Context, job blog.Job, oldRevision int64) (bool, error) {
	values := []any{job.Name, store.Milliseconds(job.Due), job.Cursor, job.Revision}
	if oldRevision == 0 {
		return s.write(ctx, essential, "INSERT INTO jobs VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", values...)
	}
	return s.write(ctx, essential, "UPDATE jobs SET due = ?2, cursor = ?3, revision = ?4 WHERE name = ?1 AND revision = ?5", append(values, oldRevision)...)
}
