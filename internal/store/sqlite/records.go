package sqlite

import (
	"context"
	"database/sql"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const (
	selectRecords = "SELECT shelf, name, body, owner, expires_at FROM records WHERE "
	intoRecords   = " INTO records VALUES (?, ?, ?, ?, ?)"
)

func scanRecord(rows *sql.Rows) (r blog.Record, err error) {
	var expiresAt int64
	err = rows.Scan(&r.Shelf, &r.Name, &r.Body, &r.Owner, &expiresAt)
	r.ExpiresAt = store.Time(expiresAt)
	return r, err
}

func recordValues(r blog.Record) []any {
	return []any{r.Shelf, r.Name, r.Body, r.Owner, store.Seconds(r.ExpiresAt)}
}

// Record implements store.Records.
func (s *Store) Record(ctx context.Context, key blog.RecordKey) (blog.Record, bool, error) {
	return get(ctx, s, scanRecord, selectRecords+"shelf = ? AND name = ?", key.Shelf, key.Name)
}

// Records implements store.Records.
func (s *Store) Records(ctx context.Context, shelf, after string, limit int) ([]blog.Record, error) {
	return list(ctx, s, scanRecord, selectRecords+"shelf = ? AND name > ? ORDER BY name LIMIT ?", shelf, after, limit)
}

// AllRecords implements store.Records.
func (s *Store) AllRecords(ctx context.Context) iter.Seq2[blog.Record, error] {
	return blog.Walk(blog.RecordKey{}, func(r blog.Record) blog.RecordKey { return r.RecordKey }, func(after blog.RecordKey, limit int) ([]blog.Record, error) {
		return list(ctx, s, scanRecord, selectRecords+"(shelf, name) > (?, ?) ORDER BY shelf, name LIMIT ?", after.Shelf, after.Name, limit)
	})
}

// AddRecord implements store.Records.
func (s *Store) AddRecord(ctx context.Context, record blog.Record) (blog.Record, error) {
	if err := s.add(ctx, ordinary, "INSERT OR IGNORE"+intoRecords, recordValues(record)...); err != nil {
		return record, err
	}
	stored, _, err := s.Record(ctx, record.RecordKey)
	return stored, err
}

// PutRecord implements store.Records.
func (s *Store) PutRecord(ctx context.Context, record blog.Record) error {
	return s.exec(ctx, "REPLACE"+intoRecords, recordValues(record)...)
}

// DeleteRecord implements store.Records.
func (s *Store) DeleteRecord(ctx context.Context, key blog.RecordKey) error {
	return s.exec(ctx, "DELETE FROM records WHERE shelf = ? AND name = ?", key.Shelf, key.Name)
}
