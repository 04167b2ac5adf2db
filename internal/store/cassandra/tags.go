package cassandra

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	tagsTable = table.New(table.Metadata{
		Name:    "tags",
		Columns: []string{"tag", "month", "ts", "author"},
		PartKey: []string{"tag", "month"},
		SortKey: []string{"ts", "author"},
	})
	tagMonthsTable = table.New(table.Metadata{
		Name:    "tag_months",
		Columns: []string{"list", "tag", "month"},
		PartKey: []string{"list"},
		SortKey: []string{"tag", "month"},
	})

	insertTag    = cql(tagsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteTag    = cql(tagsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectTagged = spansOf(func() *qb.SelectBuilder { return tagsTable.SelectBuilder("ts", "author") }, "ts")

	insertTagMonth      = cql(tagMonthsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteTagMonth      = cql(tagMonthsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectTagMonths     = cql(tagMonthsTable.SelectBuilder("month").Where(qb.Eq("tag")).ToCql())
	selectTags          = cql("SELECT tag FROM tag_months WHERE list IN ? AND tag >= ? AND tag < ? GROUP BY list, tag PER PARTITION LIMIT ?", []string{"lists", "start", "end", "limit"})
	selectTagsAfter     = cql("SELECT tag FROM tag_months WHERE list = ? AND tag > ? GROUP BY list, tag LIMIT ?", []string{"list", "tag", "limit"})
	selectTagLists      = cql(qb.Select("tag_months").Distinct("list").LimitNamed("limit").ToCql())
	selectTagListsAfter = cql(qb.Select("tag_months").Distinct("list").Where(qb.Token("list").Gt()).LimitNamed("limit").ToCql())
)

const tagKind = "tag"

type tagRow struct {
	List   string
	Tag    blog.Tag
	Month  string
	Post   gocql.UUID `db:"ts"`
	Author blog.Login
}

func rowOfTag(tag blog.Tag, post blog.PostRef) tagRow {
	return tagRow{List: shardOf(tagKind, string(tag), string(tag)), Tag: tag, Month: post.ID.Time().Format("2006-01"), Post: timeUUID(post.ID), Author: post.Author}
}

func writtenNow() qb.M { return qb.M{"at": time.Now().UnixMicro()} }

// AddTag implements store.Tags. The month is listed after the pointer has landed,
// and so later than any RemoveTag that found the month empty.
func (s *Store) AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	row := rowOfTag(tag, post)
	if err := s.write(ctx, insertTag.withRow(row, writtenNow())); err != nil {
		return err
	}
	return s.write(ctx, insertTagMonth.withRow(row, writtenNow()))
}

// RemoveTag implements store.Tags. It looks at each month once, since that crosses the month's tombstones.
func (s *Store) RemoveTag(ctx context.Context, tag blog.Tag, posts ...blog.PostRef) error {
	at, byMonth := writtenNow(), map[string][]tagRow{}
	for _, post := range posts {
		row := rowOfTag(tag, post)
		byMonth[row.Month] = append(byMonth[row.Month], row)
	}
	for _, rows := range byMonth {
		if err := writeBatches(ctx, s, rows, func(row tagRow) bound { return deleteTag.withRow(row, at) }); err != nil {
			return err
		}
		if err := s.dropMonthIfEmpty(ctx, rows[0], at); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) dropMonthIfEmpty(ctx context.Context, row tagRow, at qb.M) error {
	row.Post = timeUUID(endOfTime)
	_, inUse, err := get[pointerRow](ctx, s, selectTagged.older.withRow(row, qb.M{"limit": 1}))
	if err != nil {
		return err
	}
	if inUse {
		return nil
	}
	return s.write(ctx, deleteTagMonth.withRow(row, at))
}

// Tagged implements store.Tags. It reads only the months in which the tag was used.
func (s *Store) Tagged(ctx context.Context, tag blog.Tag, span blog.Span) (posts []blog.PostRef, _ error) {
	page, from := selectTagged.of(span)
	start, ascending := rowOfTag(tag, blog.PostRef{ID: from}), span.Ascending && !span.From.IsZero()
	months, err := list[string](ctx, s, selectTagMonths.withRow(start, nil))
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(months) && len(posts) < span.Limit; i++ {
		row := start
		if row.Month = months[len(months)-1-i]; ascending {
			row.Month = months[i]
		}
		if ascending && row.Month < start.Month || !ascending && row.Month > start.Month {
			continue
		}
		more, err := listAs(ctx, s, page.withRow(row, qb.M{"limit": span.Limit - len(posts)}), pointerRow.post)
		if err != nil {
			return nil, err
		}
		posts = append(posts, more...)
	}
	return posts, nil
}

// Tags implements store.Tags.
func (s *Store) Tags(ctx context.Context, start blog.Tag, limit int) ([]blog.Tag, error) {
	values := qb.M{"lists": shardsOf(tagKind, string(start)), "start": start, "end": store.PastAll(string(start)), "limit": limit}
	tags, err := list[blog.Tag](ctx, s, selectTags.with(values))
	slices.Sort(tags)
	return tags[:min(len(tags), limit)], err
}

// AllTags implements store.Tags.
func (s *Store) AllTags(ctx context.Context) iter.Seq2[blog.Tag, error] {
	shards := walkRows("", blog.PageSize, func(after string, limit int) ([]string, error) {
		page := selectTagListsAfter
		if after == "" {
			page = selectTagLists
		}
		return list[string](ctx, s, page.with(qb.M{"list": after, "limit": limit}))
	})
	return func(yield func(blog.Tag, error) bool) {
		for shard, err := range shards {
			if err != nil {
				yield("", err)
				return
			}
			for tag, err := range walkRows("", blog.PageSize, func(after blog.Tag, limit int) ([]blog.Tag, error) {
				return list[blog.Tag](ctx, s, selectTagsAfter.with(qb.M{"list": shard, "tag": after, "limit": limit}))
			}) {
				if !yield(tag, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *Store) eraseTags(ctx context.Context, login blog.Login) error {
	for posts, err := range blog.PagesOfPosts(ctx, login, s.Posts) {
		if err != nil {
			return err
		}
		removals, ctx := errgroup.WithContext(ctx)
		removals.SetLimit(eraseParallelism)
		for tag, tagged := range blog.ByTag(posts) {
			removals.Go(func() error { return s.RemoveTag(ctx, tag, tagged...) })
		}
		if err := removals.Wait(); err != nil {
			return err
		}
	}
	return nil
}
