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
	listedTable = table.New(table.Metadata{Name: "listed_posts", Columns: []string{"day", "ts", "author"}, PartKey: []string{"day"}, SortKey: []string{"ts"}})

	insertListed = cql(listedTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectListed = spansOf(func() *qb.SelectBuilder { return listedTable.SelectBuilder("ts", "author") }, "ts")
)

// pointerRow is what is read of a row of listed_posts or of tags.
type pointerRow struct {
	Post   gocql.UUID `db:"ts"`
	Author blog.Login
}

func (r pointerRow) post() blog.PostRef {
	return blog.PostRef{Author: r.Author, ID: blog.PostIDFromUUID(r.Post)}
}

func listedRow(author blog.Login, id blog.PostID, at int64) bound {
	return insertListed.withRow(pointerRow{Post: timeUUID(id), Author: author}, qb.M{"day": dayOf(id.Time()), "at": at})
}

// writeListed writes a row for each post, those of one day together, and returns the days.
func (s *Store) writeListed(ctx context.Context, posts []blog.PostRef, rowOf func(blog.PostRef) bound) (days []string, _ error) {
	byDay := map[string][]blog.PostRef{}
	for _, post := range posts {
		day := dayOf(post.ID.Time())
		byDay[day] = append(byDay[day], post)
	}
	for day, posts := range byDay {
		if err := writeBatches(ctx, s, posts, rowOf); err != nil {
			return nil, err
		}
		days = append(days, day)
	}
	return days, nil
}

// AddListed implements store.Listings.
func (s *Store) AddListed(ctx context.Context, posts []blog.PostRef) error {
	now := time.Now()
	days, err := s.writeListed(ctx, posts, func(post blog.PostRef) bound { return listedRow(post.Author, post.ID, now.UnixMicro()) })
	if err != nil {
		return err
	}
	for _, day := range days {
		if _, isNamed := s.listedDays.Load(day); isNamed {
			continue
		}
		if err := s.write(ctx, insertDay.with(dayRow(listedDays, day, now))); err != nil {
			return err
		}
		s.listedDays.Store(day, true)
	}
	return nil
}

// RemoveListed implements store.Listings.
func (s *Store) RemoveListed(ctx context.Context, posts []blog.PostRef) error {
	at := time.Now().UnixMicro()
	_, err := s.writeListed(ctx, posts, func(post blog.PostRef) bound { return listedRow("", post.ID, at) })
	return err
}

// Listed implements store.Listings.
func (s *Store) Listed(ctx context.Context, span blog.Span) (posts []blog.PostRef, _ error) {
	span.Ascending = span.Ascending && !span.From.IsZero()
	page, from := selectListed.of(span)
	withdrawn := 0
	for day, err := range s.daysFrom(ctx, listedDays, span) {
		if err != nil {
			return nil, err
		}
		for after, hasMore := (pointerRow{Post: timeUUID(from)}), true; hasMore; {
			// Reads grow with the withdrawn rows, so that a few cost little and a long run takes few queries.
			limit := min(span.Limit-len(posts)+withdrawn, longRead)
			rows, err := list[pointerRow](ctx, s, page.withRow(after, qb.M{"day": day, "limit": limit}))
			if err != nil {
				return nil, err
			}
			for _, after = range rows {
				if after.Author == "" {
					withdrawn++
				} else if posts = append(posts, after.post()); len(posts) == span.Limit {
					return posts, nil
				}
			}
			hasMore = len(rows) == limit
		}
	}
	return posts, nil
}
