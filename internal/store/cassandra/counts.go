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
	countsTable = table.New(table.Metadata{
		Name:    "counts",
		Columns: []string{"login", "post", "counted", "number"},
		PartKey: []string{"login"},
		SortKey: []string{"post", "counted"},
	})

	insertCount  = cql(countsTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectCounts = cql(countsTable.SelectBuilder("counted", "number").Where(qb.Eq("post")).ToCql())
	deleteCounts = cql(qb.Delete(countsTable.Name()).TimestampNamed("at").Where(qb.Eq("login"), qb.Eq("post")).ToCql())
)

type countRow struct {
	Login   blog.Login
	Post    string
	Counted blog.Counted
	Number  int
}

func countsOf(subject blog.PostRef) countRow {
	return countRow{Login: subject.Author, Post: store.IDText(subject.ID)}
}

// Count implements store.Counts. It reads page by page, since one count(*) of a large partition would time out.
func (s *Store) Count(ctx context.Context, key blog.CountKey, counts func(blog.Login) bool, most int) (int, bool, error) {
	if key.Of == blog.Followers {
		return countOf(blog.WalkList(ctx, blog.Subscription.To(key.Subject.Author), s.Logins), most, counts)
	}
	rows := s.reactionsAfter(ctx, reactionRow{Author: key.Subject.Author, Post: timeUUID(key.Subject.ID), Kind: key.Of}, min(most+1, longRead))
	return countOf(rows, most, func(row reactionRow) bool { return row.Stands && counts(row.Login) })
}

func countOf[Row any](rows iter.Seq2[Row, error], most int, counts func(Row) bool) (count int, finished bool, _ error) {
	for row, err := range rows {
		if err != nil {
			return count, false, err
		}
		if most--; most < 0 {
			return count, false, nil
		}
		if counts(row) {
			count++
		}
	}
	return count, true, nil
}

// PutCount implements store.Counts.
func (s *Store) PutCount(ctx context.Context, key blog.CountKey, count int, began time.Time) error {
	row := countsOf(key.Subject)
	row.Counted, row.Number = key.Of, count
	return s.write(ctx, insertCount.withRow(row, qb.M{"at": began.UnixMicro()}))
}

// Counts implements store.Counts.
func (s *Store) Counts(ctx context.Context, subject blog.PostRef) (map[blog.Counted]int, error) {
	rows, err := list[countRow](ctx, s, selectCounts.withRow(countsOf(subject), nil))
	counts := map[blog.Counted]int{}
	for _, row := range rows {
		counts[row.Counted] = row.Number
	}
	return counts, err
}
