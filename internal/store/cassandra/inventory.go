package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	checkpointsTable = table.New(table.Metadata{Name: "checkpoints", Columns: []string{"login", "inventory"}, PartKey: []string{"login"}})

	insertCheckpoint = cql(checkpointsTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectCheckpoint = cql(checkpointsTable.Get("inventory"))
)

// Inventory implements store.Posts.
func (s *Store) Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error) {
	began := time.Now()
	stored, _, err := get[string](ctx, s, selectCheckpoint.with(qb.M{"login": author}))
	if err != nil {
		return nil, err
	}
	return store.TakeInventory(ctx, s.Posts, author, stored, began, func(checkpoint string) {
		_ = s.write(ctx, checkpointAt(began, author, checkpoint)) // Without it, the next count reads more.
	})
}

func checkpointAt(at time.Time, author blog.Login, inventory string) bound {
	return insertCheckpoint.with(qb.M{"login": author, "inventory": inventory, "at": at.UnixMicro()})
}

// voidCheckpoint goes in the mutation that changes a post.
func voidCheckpoint(author blog.Login) bound {
	return checkpointAt(time.Now().Add(store.VoidTime), author, "")
}
