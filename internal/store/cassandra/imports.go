package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	importColumns = []string{"login", "revision", "status"}
	importsTable  = table.New(table.Metadata{Name: "imports", Columns: importColumns, PartKey: []string{"login"}})

	insertImport = cql(importsTable.InsertBuilder().Unique().ToCql())
	updateImport = cql(importsTable.UpdateBuilder("revision", "status").If(qb.EqNamed("revision", "old_revision")).ToCql())
	selectImport = cql(importsTable.Get(importColumns...))
	deleteImport = cql(importsTable.DeleteBuilder().Existing().ToCql())
)

type importRow struct {
	Login    blog.Login
	Revision int64
	Status   string
}

// Import implements store.Imports.
func (s *Store) Import(ctx context.Context, login blog.Login) (blog.Import, error) {
	row, _, err := get[importRow](ctx, s, selectImport.with(qb.M{"login": login}))
	return blog.Import{Login: row.Login, Job: row.Revision, Status: row.Status}, err
}

// ReplaceImport implements store.Imports.
func (s *Store) ReplaceImport(ctx context.Context, latest blog.Import, oldJob int64) (bool, error) {
	row := importRow{Login: latest.Login, Revision: latest.Job, Status: latest.Status}
	if oldJob == 0 {
		return s.writeRevision(ctx, insertImport.withRow(row, nil), latest.Job)
	}
	return s.writeRevision(ctx, updateImport.withRow(row, qb.M{"old_revision": oldJob}), latest.Job)
}

func (s *Store) eraseImport(ctx context.Context, login blog.Login) error {
	_, err := s.transact(ctx, deleteImport.with(qb.M{"login": login}))
	return err
}
