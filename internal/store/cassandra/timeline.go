//go:build bench

package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

// Precomputed timelines are what the benchmark compares the feed with. They are
// here, and only in its builds, to share the feed's driver settings and row decoding.

var (
	timelineColumns = append([]string{"login"}, postColumns...)

	insertTimeline = cql(qb.Insert("timelines").Columns(timelineColumns...).Columns("reader").ToCql())
	selectTimeline = cql(qb.Select("timelines").Columns(timelineColumns...).Where(qb.Eq("reader")).LimitNamed("n").ToCql())
)

// CreateTimelines adds their table.
func (s *Store) CreateTimelines(ctx context.Context) error {
	return changeSchema(ctx, s.session, `CREATE TABLE timelines (
		reader text, ts timeuuid, login text, caption text, alts frozen<list<text>>,
		pictures frozen<list<frozen<picture>>>, media text, deleted boolean,
		PRIMARY KEY ((reader), ts)) WITH CLUSTERING ORDER BY (ts DESC)`)
}

// PushToTimeline copies a post to one reader.
func (s *Store) PushToTimeline(ctx context.Context, reader blog.Login, post *blog.Post) error {
	return s.write(ctx, insertTimeline, append(postValues(post), reader)...)
}

// Timeline reads a reader's newest posts with one query.
func (s *Store) Timeline(ctx context.Context, reader blog.Login, limit int) (posts []*blog.Post, err error) {
	err = s.run(ctx, selectTimeline, []any{string(reader), limit}, func(rows *gocql.Iter) {
		var author string
		var row postRow
		for columns := append([]any{&author}, row.columns()...); rows.Scan(columns...); {
			posts = append(posts, new(row.post(blog.Login(author))))
		}
	})
	return posts, err
}
