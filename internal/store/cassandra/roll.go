package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	rollColumns = []string{"scope", "process", "beat", "bus", "connected", "caches"}
	rollTable   = table.New(table.Metadata{Name: "roll", Columns: rollColumns, PartKey: rollColumns[:1], SortKey: rollColumns[1:2]})

	// A beat is its own write time, so a late write never undoes a later one.
	insertRollEntry = cql(rollTable.InsertBuilder().TTLNamed("ttl").TimestampNamed("beat").ToCql())
	deleteRollEntry = cql(rollTable.DeleteBuilder().TimestampNamed("beat").ToCql())
	selectRoll      = cql(rollTable.Select(rollColumns[1:]...))
)

// Roll implements changes.RollStore.
type Roll struct {
	store *Store
	scope string
}

// Roll returns the site's roll or, under LOCAL_QUORUM, this datacenter's. Its
// statements are reported to onQuery, and not to Config.OnQuery.
func (s *Store) Roll(onQuery func()) Roll {
	apart := *s
	apart.onQuery = func(context.Context) { onQuery() }
	return Roll{store: &apart, scope: "site " + s.localTo}
}

// Put implements changes.RollStore.
func (r Roll) Put(ctx context.Context, entry blog.RollEntry, lifetime time.Duration) error {
	return r.store.write(ctx, insertRollEntry.withRow(entry, qb.M{"scope": r.scope, "ttl": qb.TTL(lifetime)}))
}

// Remove implements changes.RollStore.
func (r Roll) Remove(ctx context.Context, entry blog.RollEntry) error {
	return r.store.write(ctx, deleteRollEntry.withRow(entry, qb.M{"scope": r.scope}))
}

// Entries implements changes.RollStore.
func (r Roll) Entries(ctx context.Context) ([]blog.RollEntry, error) {
	return list[blog.RollEntry](ctx, r.store, selectRoll.with(qb.M{"scope": r.scope}))
}

// IsPartial implements changes.RollStore.
func (r Roll) IsPartial() bool { return r.store.localTo != "" }
