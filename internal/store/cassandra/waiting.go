package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	waitingTable = table.New(table.Metadata{
		Name: "waiting", Columns: []string{"list", "day", "ts", "author"}, PartKey: []string{"list", "day"}, SortKey: []string{"ts"},
	})

	insertWaiting = cql(waitingTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteWaiting = cql(waitingTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectWaiting = spansOf(func() *qb.SelectBuilder { return waitingTable.SelectBuilder("ts", "author") }, "ts")
)

// setWaiting adds a pointer to a list, or removes it.
func (s *Store) setWaiting(ctx context.Context, name string, pointer blog.PostRef, waits bool) error {
	day, change := dayOf(pointer.ID.Time()), deleteWaiting
	if waits {
		if err := s.nameDay(ctx, name, day); err != nil {
			return err
		}
		change = insertWaiting
	}
	return s.write(ctx, change.withRow(pointerRow{Post: timeUUID(pointer.ID), Author: pointer.Author}, qb.M{"list": name, "day": day, "at": time.Now().UnixMicro()}))
}

// waiting pages through a list's pointers.
func (s *Store) waiting(ctx context.Context, name string, span blog.Span) (pointers []blog.PostRef, _ error) {
	page, from := selectWaiting.of(span)
	for day, err := range s.daysFrom(ctx, name, span) {
		if err != nil {
			return nil, err
		}
		began := time.Now()
		more, err := listAs(ctx, s, page.with(qb.M{"list": name, "day": day, "ts": timeUUID(from), "limit": span.Limit - len(pointers)}), pointerRow.post)
		if err != nil {
			return nil, err
		}
		if pointers = append(pointers, more...); len(pointers) == span.Limit {
			break
		}
		if isWholeDay := day != dayOf(from.Time()); len(more) == 0 && isWholeDay {
			if err := s.dropDay(ctx, name, day, began); err != nil {
				return nil, err
			}
		}
	}
	return pointers, nil
}

// SetHeld implements store.Held.
func (s *Store) SetHeld(ctx context.Context, post blog.PostRef, waits bool) error {
	return s.setWaiting(ctx, heldDays, post, waits)
}

// HeldPosts implements store.Held.
func (s *Store) HeldPosts(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
	span.Ascending = span.Ascending && !span.From.IsZero()
	return s.waiting(ctx, heldDays, span)
}

func (s *Store) eraseHeld(ctx context.Context, login blog.Login) error {
	return eraseEach(ctx, blog.WalkPosts(ctx, login, s.Posts), func(ctx context.Context, post blog.Post) error {
		if !post.Held {
			return nil
		}
		return s.SetHeld(ctx, post.Ref(), false)
	})
}
