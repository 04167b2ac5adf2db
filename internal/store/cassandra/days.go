package cassandra

import (
	"context"
	"iter"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

// A list that grows with the whole site has a partition for each day. The table days names those that are in use.
const (
	listedDays    = "listed"
	reportDays    = "reports"
	heldDays      = "held"
	applicantDays = "applicants"
	auditDays     = "audit"
)

var (
	daysTable = table.New(table.Metadata{Name: "days", Columns: []string{"list", "day"}, PartKey: []string{"list"}, SortKey: []string{"day"}})

	insertDay         = cql(daysTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteDay         = cql(daysTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectEarlierDays = cql(daysTable.SelectBuilder("day").Where(qb.Lt("day")).OrderBy("day", qb.DESC).LimitNamed("limit").ToCql())
	selectLaterDays   = cql(daysTable.SelectBuilder("day").Where(qb.Gt("day")).LimitNamed("limit").ToCql())
)

func dayOf(at time.Time) string { return at.UTC().Format(time.DateOnly) }

func dayRow(name, day string, at time.Time) qb.M {
	return qb.M{"list": name, "day": day, "at": at.UnixMicro()}
}

// nameDay comes before a row is added to a day that dropDay may drop.
func (s *Store) nameDay(ctx context.Context, name, day string) error {
	return s.write(ctx, insertDay.with(dayRow(name, day, time.Now())))
}

// dropDay is for a day that a read found empty. It loses to a row that is being added, since that has named the day lately.
func (s *Store) dropDay(ctx context.Context, name, day string, readAt time.Time) error {
	return s.write(ctx, deleteDay.with(dayRow(name, day, readAt.Add(-taskSlot))))
}

// daysFrom yields a list's days in the order of a span, from the one in which that starts.
func (s *Store) daysFrom(ctx context.Context, name string, span blog.Span) iter.Seq2[string, error] {
	const firstRead = 32
	page, past := selectEarlierDays, dayOf(endOfTime.Time())
	switch {
	case span.Ascending:
		page, past = selectLaterDays, dayOf(span.From.Time().AddDate(0, 0, -1))
	case !span.From.IsZero():
		past = dayOf(span.From.Time().AddDate(0, 0, 1))
	}
	return walkRows(past, firstRead, func(past string, limit int) ([]string, error) {
		return list[string](ctx, s, page.with(qb.M{"list": name, "day": past, "limit": limit}))
	})
}
