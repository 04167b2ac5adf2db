package cassandra

import (
	"context"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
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

	insertTagMonth  = cql(tagMonthsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteTagMonth  = cql(tagMonthsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectTagMonths = cql(tagMonthsTable.SelectBuilder("month").Where(qb.Eq("tag")).ToCql())
	selectTags      = cql("SELECT tag FROM tag_months WHERE list = ? AND tag >= ? GROUP BY list, tag LIMIT ?", []string{"list", "tag", "limit"})
)

const allTags = "all"

type tagRow struct {
	List   string
	Tag    blog.Tag
	Month  string
	Post   gocql.UUID `db:"ts"`
	Author blog.Login
}

func rowOfTag(tag blog.Tag, post blog.PostRef) tagRow {
	return tagRow{List: allTags, Tag: tag, Month: post.ID.Time().Format("2006-01"), Post: timeUUID(post.ID), Author: post.Author}
}

func (r tagRow) post() blog.PostRef {
	return blog.PostRef{Author: r.Author, ID: blog.PostIDFromUUID(r.Post)}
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

// RemoveTag implements store.Tags.
func (s *Store) RemoveTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	row, at := rowOfTag(tag, post), writtenNow()
	if err := s.write(ctx, deleteTag.withRow(row, at)); err != nil {
		return err
	}
	row.Post = timeUUID(endOfTime)
	_, inUse, err := get[tagRow](ctx, s, selectTagged.older.withRow(row, qb.M{"limit": 1}))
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
		more, err := listAs(ctx, s, page.withRow(row, qb.M{"limit": span.Limit - len(posts)}), tagRow.post)
		if err != nil {
			return nil, err
		}
		posts = append(posts, more...)
	}
	return posts, nil
}

// Tags implements store.Tags.
func (s *Store) Tags(ctx context.Context, from blog.Tag, limit int) ([]blog.Tag, error) {
	return list[blog.Tag](ctx, s, selectTags.with(qb.M{"list": allTags, "tag": from, "limit": limit}))
}

func (s *Store) eraseTags(ctx context.Context, login blog.Login) error {
	return eraseEach(ctx, blog.WalkPosts(ctx, login, s.Posts), func(ctx context.Context, post blog.Post) error {
		for _, tag := range blog.Tags(post.Caption) {
			if err := s.RemoveTag(ctx, tag, post.Ref()); err != nil {
				return err
			}
		}
		return nil
	})
}
