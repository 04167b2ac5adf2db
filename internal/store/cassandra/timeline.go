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
		described text, deleted boolean, undone boolean, receipt text, trashed_at bigint,
		visibility text, sensitive boolean, warning text, edited_at bigint, origin text,
		held boolean, uri text, repost_of text,
		PRIMARY KEY ((reader), ts)) WITH CLUSTERING ORDER BY (ts DESC)`)
}

// PushToTimeline copies posts to one reader.
func (s *Store) PushToTimeline(ctx context.Context, reader blog.Login, posts ...*blog.Post) error {
	push := func(post *blog.Post) bound { return insertTimeline.withRow(rowOfPost(post), qb.M{"reader": reader}) }
	if len(posts) == 1 {
		return s.write(ctx, push(posts[0]))
	}
	return writeBatches(ctx, s, posts, push)
}

// Timeline reads a reader's newest posts with one query.
func (s *Store) Timeline(ctx context.Context, reader blog.Login, limit int) ([]*blog.Post, error) {
	rows, err := list[postRow](ctx, s, selectTimeline.with(qb.M{"reader": reader, "limit": limit}))
	if err != nil {
		return nil, err
	}
	posts := make([]*blog.Post, len(rows))
	for i, row := range rows {
		post, err := row.postBy(row.Login)
		if err != nil {
			return nil, err
		}
		posts[i] = &post
	}
	return posts, nil
}
