package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"
)

var (
	documentsTable = table.New(table.Metadata{Name: "documents", Columns: []string{"name", "body", "written"}, PartKey: []string{"name"}})

	insertDocument = cql(documentsTable.InsertBuilder().TimestampNamed("written").ToCql())
	selectDocument = cql(documentsTable.Get("body", "written"))
)

type documentRow struct {
	Body    string
	Written int64
}

// Document implements store.Documents.
func (s *Store) Document(ctx context.Context, name string) (string, error) {
	row, _, err := get[documentRow](ctx, s, selectDocument.with(qb.M{"name": name}))
	return row.Body, err
}

// PutDocument implements store.Documents.
func (s *Store) PutDocument(ctx context.Context, name, text string) error {
	old, _, err := get[documentRow](ctx, s, selectDocument.with(qb.M{"name": name}))
	if err != nil {
		return err
	}
	return s.write(ctx, insertDocument.withRow(documentRow{Body: text, Written: max(time.Now().UnixMicro(), old.Written+1)}, qb.M{"name": name}))
}
