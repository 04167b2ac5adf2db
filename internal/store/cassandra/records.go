package cassandra

import (
	"context"
	"iter"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	recordColumns = []string{"shelf", "name", "body", "owner", "expires_at"}
	recordsTable  = table.New(table.Metadata{Name: "records", Columns: recordColumns, PartKey: recordColumns[:1], SortKey: recordColumns[1:2]})

	insertRecord       = cql(recordsTable.InsertBuilder().TimestampNamed("at").ToCql())
	insertNewRecord    = cql(recordsTable.InsertBuilder().Unique().ToCql())
	deleteRecord       = cql(recordsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectRecord       = cql(recordsTable.Get(recordColumns...))
	selectRecordTime   = cql(recordsTable.Get("writetime(body)"))
	selectRecords      = cql(recordsTable.SelectBuilder(recordColumns...).Where(qb.Gt("name")).LimitNamed("limit").ToCql())
	selectFirstShelves = cql(qb.Select("records").Columns(recordColumns...).LimitNamed("limit").ToCql())
	selectLaterShelves = cql(qb.Select("records").Columns(recordColumns...).Where(qb.Token("shelf").Gt()).LimitNamed("limit").ToCql())
)

type recordRow struct {
	Shelf, Name, Body string
	Owner             blog.Login
	ExpiresAt         int64
}

func rowOfRecord(r blog.Record) recordRow {
	return recordRow{Shelf: r.Shelf, Name: r.Name, Body: r.Body, Owner: r.Owner, ExpiresAt: store.Seconds(r.ExpiresAt)}
}

func (r recordRow) record() blog.Record {
	return blog.Record{RecordKey: blog.RecordKey{Shelf: r.Shelf, Name: r.Name}, Body: r.Body, Owner: r.Owner, ExpiresAt: store.Time(r.ExpiresAt)}
}

// Record implements store.Records.
func (s *Store) Record(ctx context.Context, key blog.RecordKey) (blog.Record, bool, error) {
	row, found, err := get[recordRow](ctx, s, selectRecord.with(qb.M{"shelf": key.Shelf, "name": key.Name}))
	return row.record(), found, err
}

// Records implements store.Records.
func (s *Store) Records(ctx context.Context, shelf, after string, limit int) ([]blog.Record, error) {
	return listAs(ctx, s, selectRecords.with(qb.M{"shelf": shelf, "name": after, "limit": limit}), recordRow.record)
}

// AllRecords implements store.Records.
func (s *Store) AllRecords(ctx context.Context) iter.Seq2[blog.Record, error] {
	return blog.Walk(blog.RecordKey{}, func(r blog.Record) blog.RecordKey { return r.RecordKey }, func(after blog.RecordKey, limit int) ([]blog.Record, error) {
		if after.Shelf == "" {
			return listAs(ctx, s, selectFirstShelves.with(qb.M{"limit": limit}), recordRow.record)
		}
		rest, err := s.Records(ctx, after.Shelf, after.Name, limit)
		if err != nil {
			return nil, err
		}
		if len(rest) == limit {
			return rest, nil
		}
		later, err := listAs(ctx, s, selectLaterShelves.with(qb.M{"shelf": after.Shelf, "limit": limit - len(rest)}), recordRow.record)
		return append(rest, later...), err
	})
}

// AddRecord implements store.Records.
func (s *Store) AddRecord(ctx context.Context, record blog.Record) (blog.Record, error) {
	obstacle, err := s.transact(ctx, insertNewRecord.withRow(rowOfRecord(record), nil))
	if obstacle == nil {
		return record, err
	}
	record.Body, _ = obstacle["body"].(string)
	owner, _ := obstacle["owner"].(string)
	expiresAt, _ := obstacle["expires_at"].(int64)
	record.Owner, record.ExpiresAt = blog.Login(owner), store.Time(expiresAt)
	return record, nil
}

// PutRecord implements store.Records.
func (s *Store) PutRecord(ctx context.Context, record blog.Record) error {
	return s.overwriteRecord(ctx, insertRecord, rowOfRecord(record))
}

// DeleteRecord implements store.Records.
func (s *Store) DeleteRecord(ctx context.Context, key blog.RecordKey) error {
	return s.overwriteRecord(ctx, deleteRecord, recordRow{Shelf: key.Shelf, Name: key.Name})
}

func (s *Store) overwriteRecord(ctx context.Context, write statement, row recordRow) error {
	written, _, err := get[int64](ctx, s, selectRecordTime.withRow(row, nil))
	if err != nil {
		return err
	}
	return s.write(ctx, write.withRow(row, qb.M{"at": max(time.Now().UnixMicro(), written+1)}))
}
