package cassandra

import (
	"context"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// undatedReports is the queue of those from before version 3 of the schema, which are older than all others.
const undatedReports = "open"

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
	selectReport       = cql(reportsTable.Get(reportColumns...))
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
	day := dayOf(r.ID.Time())
	// The day is named first, so that an account's deletion finds every report.
	if err := s.nameDay(ctx, reportDays, day); err != nil {
		return err
	}
	return s.write(ctx, insertReport.withRow(row, qb.M{"queue": day, "at": r.ID.Time().UnixMicro()}))
}

// Report implements store.Reports.
func (s *Store) Report(ctx context.Context, id blog.ID) (blog.Report, bool, error) {
	for _, queue := range []string{dayOf(id.Time()), undatedReports} {
		row, found, err := get[reportRow](ctx, s, selectReport.with(qb.M{"queue": queue, "id": timeUUID(id)}))
		if err != nil {
			return blog.Report{}, false, err
		}
		if found {
			return row.report(), true, nil
		}
	}
	return blog.Report{}, false, nil
}

// Reports implements store.Reports.
func (s *Store) Reports(ctx context.Context, after blog.ID, limit int) ([]blog.Report, error) {
	reports, err := s.reportsIn(ctx, undatedReports, after, limit)
	if err != nil {
		return nil, err
	}
	for day, err := range s.daysFrom(ctx, reportDays, blog.Span{From: blog.PostID(after), Ascending: true}) {
		if err != nil {
			return nil, err
		}
		if len(reports) == limit {
			break
		}
		began := time.Now()
		more, err := s.reportsIn(ctx, day, after, limit-len(reports))
		if err != nil {
			return nil, err
		}
		if reports = append(reports, more...); len(more) == 0 && after.IsZero() {
			if err := s.dropDay(ctx, reportDays, day, began); err != nil {
				return nil, err
			}
		}
	}
	return reports, nil
}

func (s *Store) reportsIn(ctx context.Context, queue string, after blog.ID, limit int) ([]blog.Report, error) {
	page := selectReportsAfter
	if after.IsZero() {
		page = selectReports
	}
	return listAs(ctx, s, page.with(qb.M{"queue": queue, "id": timeUUID(after), "limit": limit}), reportRow.report)
}

// DeleteReport implements store.Reports.
func (s *Store) DeleteReport(ctx context.Context, id blog.ID) error {
	if err := s.write(ctx, deleteEvidence.with(qb.M{"report": timeUUID(id), "at": deletedForGood})); err != nil {
		return err
	}
	key := qb.M{"queue": undatedReports, "id": timeUUID(id), "at": deletedForGood}
	_, isUndated, err := get[reportRow](ctx, s, selectReport.with(key))
	if err != nil {
		return err
	}
	if !isUndated {
		key["queue"] = dayOf(id.Time())
	}
	return s.write(ctx, deleteReport.with(key))
}

func (s *Store) eraseReports(ctx context.Context, login blog.Login) error {
	return eraseEach(ctx, blog.WalkReports(ctx, s.Reports), func(ctx context.Context, r blog.Report) error {
		if r.Reporter != login && r.Accused != login && r.PostAuthor != login {
			return nil
		}
		return s.DeleteReport(ctx, r.ID)
	})
}
