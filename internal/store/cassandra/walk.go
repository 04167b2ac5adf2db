package cassandra

import (
	"iter"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

// endOfTime is newer than any id in use.
var endOfTime = blog.PostIDAt(time.Date(5000, 1, 1, 0, 0, 0, 0, time.UTC), [8]byte{})

// spanStatements select a blog.Span of rows. Their values are the column of ids, and limit.
type spanStatements struct{ older, newer statement }

// spansOf takes the clustering columns up to and including that of the ids.
func spansOf(rows func() *qb.SelectBuilder, columns ...string) spanStatements {
	ids := columns[len(columns)-1]
	older, newer := rows().Where(qb.Lt(ids)), rows().Where(qb.Gt(ids))
	for _, column := range columns {
		older, newer = older.OrderBy(column, qb.DESC), newer.OrderBy(column, qb.ASC)
	}
	return spanStatements{older: cql(older.LimitNamed("limit").ToCql()), newer: cql(newer.LimitNamed("limit").ToCql())}
}

// of returns the statement for a span, and the id past which it starts.
func (st spanStatements) of(span blog.Span) (statement, blog.PostID) {
	switch {
	case span.From.IsZero():
		return st.older, endOfTime
	case span.Ascending:
		return st.newer, span.From
	}
	return st.older, span.From
}

// longRead is the most rows that a walk reads at a time. It gets there quickly if its first read was not enough.
const longRead = 4000

// walkRows is blog.Walk for a reader who may want only firstRead rows, and whose cursor is a row.
func walkRows[Row any](after Row, firstRead int, read func(after Row, limit int) ([]Row, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for cursor, limit := after, firstRead; ; limit = min(8*limit, longRead) {
			rows, err := read(cursor, limit)
			if err != nil {
				yield(cursor, err)
				return
			}
			for _, cursor = range rows {
				if !yield(cursor, nil) {
					return
				}
			}
			if len(rows) < limit {
				return
			}
		}
	}
}
