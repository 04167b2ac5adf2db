//go:build bench

package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

// Precomputed timelines are what the benchmark compares the feed with. They are
// here, and only in its builds, to share the feed's driver settings and row decoding.

var (
	timelineColumns = append([]string{"login"}, postColumns...)

	insertTimeline = cql(qb.Insert("timelines").Columns(timelineColumns...).Columns("reader").ToCql())
	selectTimeline = cql(qb.Select("timelines").Columns(timelineColumns...).Where(qb.Eq("reader")).LimitNamed("limit").ToCql())
)

// CreateTimelines adds their table.
func (s *Store) CreateTimelines(ctx context.Context) error {
	return changeSchema(ctx, s.session, `CREATE TABLE timelines (
		reader text, ts timeuuid, login text, caption text, alts frozen<list<text>>,
		pictures frozen<list<frozen<picture>>>, media text, deleted boolean, undone boolean, receipt text, originals text,
		PRIMARY KEY ((reader), ts)) WITH CLUSTERING ORDER BY (ts DESC)`)
}

// PushToTimeline copies a post to one reader.
func (s *Store) PushToTimeline(ctx context.Context, reader blog.Login, post *blog.Post) error {
	return s.write(ctx, insertTimeline.withRow(rowOfPost(post), qb.M{"reader": reader}))
}

// Timeline reads a reader's newest posts with one query.
func (s *Store) Timeline(ctx context.Context, reader blog.Login, limit int) ([]*blog.Post, error) {
	return listAs(ctx, s, selectTimeline.with(qb.M{"reader": reader, "limit": limit}), func(row postRow) *blog.Post { return new(row.postBy(row.Login)) })
}
