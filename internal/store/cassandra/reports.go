package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const openReports = "open"

var (
	reportColumns = []string{"id", "reporter", "accused", "post_author", "post", "comment", "reason"}
	reportsTable  = table.New(table.Metadata{
		Name:    "reports",
		Columns: append([]string{"queue"}, reportColumns...),
		PartKey: []string{"queue"},
		SortKey: []string{"id"},
	})

	insertReport       = cql(reportsTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectReports      = cql(reportsTable.SelectBuilder(reportColumns...).LimitNamed("limit").ToCql())
	selectReportsAfter = cql(reportsTable.SelectBuilder(reportColumns...).Where(qb.Gt("id")).LimitNamed("limit").ToCql())
	deleteReport       = cql(reportsTable.DeleteBuilder().TimestampNamed("at").ToCql())
)

type reportRow struct {
	ID                            gocql.UUID
	Reporter, Accused, PostAuthor blog.Login
	Post, Comment, Reason         string
}

func (r reportRow) report() blog.Report {
	return blog.Report{
		ID: blog.IDFromUUID(r.ID), Reporter: r.Reporter, Accused: r.Accused,
		PostAuthor: r.PostAuthor, Post: store.PostID(r.Post), Comment: store.ID(r.Comment), Reason: r.Reason,
	}
}

// AddReport implements store.Reports.
func (s *Store) AddReport(ctx context.Context, r blog.Report) error {
	row := reportRow{
		ID: timeUUID(r.ID), Reporter: r.Reporter, Accused: r.Accused,
		PostAuthor: r.PostAuthor, Post: store.IDText(r.Post), Comment: store.IDText(r.Comment), Reason: r.Reason,
	}
	return s.write(ctx, insertReport.withRow(row, qb.M{"queue": openReports, "at": r.ID.Time().UnixMicro()}))
}

// Reports implements store.Reports.
func (s *Store) Reports(ctx context.Context, after blog.ID, limit int) ([]blog.Report, error) {
	page := selectReportsAfter
	if after.IsZero() {
		page = selectReports
	}
	return listAs(ctx, s, page.with(qb.M{"queue": openReports, "id": timeUUID(after), "limit": limit}), reportRow.report)
}

// DeleteReport implements store.Reports.
func (s *Store) DeleteReport(ctx context.Context, id blog.ID) error {
	if err := s.write(ctx, deleteEvidence.with(qb.M{"report": timeUUID(id), "at": deletedForGood})); err != nil {
		return err
	}
	return s.write(ctx, deleteReport.with(qb.M{"queue": openReports, "id": timeUUID(id), "at": deletedForGood}))
}

func (s *Store) eraseReports(ctx context.Context, login blog.Login) error {
	return eraseEach(ctx, blog.WalkReports(ctx, s.Reports), func(ctx context.Context, r blog.Report) error {
		if r.Reporter != login && r.Accused != login && r.PostAuthor != login {
			return nil
		}
		return s.DeleteReport(ctx, r.ID)
	})
}
