package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

const allSuspended = "all"

var (
	suspensionsTable = table.New(table.Metadata{
		Name:    "suspensions",
		Columns: []string{"list", "login"},
		PartKey: []string{"list"},
		SortKey: []string{"login"},
	})

	insertSuspension  = cql(suspensionsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteSuspension  = cql(suspensionsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectSuspension  = cql(suspensionsTable.Get("login"))
	selectSuspensions = cql(suspensionsTable.SelectBuilder("login").Where(qb.Gt("login")).LimitNamed("limit").ToCql())
)

// SetSuspension implements store.Suspensions.
func (s *Store) SetSuspension(ctx context.Context, login blog.Login, suspended bool) error {
	set := deleteSuspension
	if suspended {
		set = insertSuspension
	}
	return s.write(ctx, set.with(qb.M{"list": allSuspended, "login": login, "at": time.Now().UnixMicro()}))
}

// Suspensions implements store.Suspensions.
func (s *Store) Suspensions(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error) {
	return list[blog.Login](ctx, s, selectSuspensions.with(qb.M{"list": allSuspended, "login": after, "limit": limit}))
}

// eraseSuspension looks first, since a tombstone for every deleted user would make the list unreadable.
func (s *Store) eraseSuspension(ctx context.Context, login blog.Login) error {
	key := qb.M{"list": allSuspended, "login": login, "at": purgedForGood}
	_, found, err := get[blog.Login](ctx, s, selectSuspension.with(key))
	if !found {
		return err
	}
	return s.write(ctx, deleteSuspension.with(key))
}
