package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	activityColumns = []string{"period", "minute", "media", "writer", "posts", "bytes"}
	activityTable   = table.New(table.Metadata{Name: "activity", Columns: activityColumns, PartKey: activityColumns[:1], SortKey: activityColumns[1:4]})

	insertActivity   = cql(activityTable.InsertBuilder().TTLNamed("ttl").TimestampNamed("at").ToCql())
	selectActivityAt = cql(activityTable.Get("posts", "bytes"))
	selectActivityIn = cql(activityTable.Select(activityColumns...))
	deleteActivity   = cql(qb.Delete("activity").TimestampNamed("at").Where(qb.Eq("period")).ToCql())
)

// PutActivity implements store.Activity.
func (s *Store) PutActivity(ctx context.Context, total blog.Activity) error {
	var lifetime time.Duration
	if total.Minute != 0 {
		lifetime = blog.ActivityLifetime
	}
	return s.write(ctx, insertActivity.withRow(total, qb.M{"ttl": qb.TTL(lifetime), "at": time.Now().UnixMicro()}))
}

// ActivityAt implements store.Activity.
func (s *Store) ActivityAt(ctx context.Context, key blog.ActivityKey) (blog.Amount, error) {
	amount, _, err := get[blog.Amount](ctx, s, selectActivityAt.withRow(key, nil))
	return amount, err
}

// ActivityIn implements store.Activity.
func (s *Store) ActivityIn(ctx context.Context, period string) ([]blog.Activity, error) {
	return list[blog.Activity](ctx, s, selectActivityIn.with(qb.M{"period": period}))
}

// DeleteActivity implements store.Activity.
func (s *Store) DeleteActivity(ctx context.Context, period string) error {
	return s.write(ctx, deleteActivity.with(qb.M{"period": period, "at": time.Now().UnixMicro()}))
}
