package store

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
)

// Records holds what federation remembers. Reads may return what has expired, and deleting an account erases none.
type Records interface {
	Record(ctx context.Context, key blog.RecordKey) (record blog.Record, found bool, err error)
	// Records pages through a shelf, by name. It leaves out the one that has none.
	Records(ctx context.Context, shelf, after string, limit int) ([]blog.Record, error)
	// AllRecords yields every one, in no stated order.
	AllRecords(ctx context.Context) iter.Seq2[blog.Record, error]
	// AddRecord stores one unless another has its key, and returns the one that is stored.
	AddRecord(ctx context.Context, record blog.Record) (blog.Record, error)
	// PutRecord and DeleteRecord win over the write that they find, whatever the clocks say.
	PutRecord(ctx context.Context, record blog.Record) error
	DeleteRecord(ctx context.Context, key blog.RecordKey) error
}
