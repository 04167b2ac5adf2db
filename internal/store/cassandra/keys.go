package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	keysTable = table.New(table.Metadata{
		Name: "service_keys", Columns: []string{"list", "name", "hash", "created_at"}, PartKey: []string{"list"}, SortKey: []string{"name"},
	})

	insertKey  = cql(keysTable.InsertBuilder().Unique().ToCql())
	selectKeys = cql(keysTable.Select("name", "hash", "created_at"))
	deleteKey  = cql(keysTable.DeleteBuilder().Existing().ToCql())

	allKeys = qb.M{"list": "all"}
)

type keyRow struct {
	Name      string
	Hash      []byte
	CreatedAt int64
}

// AddKey implements store.Keys.
func (s *Store) AddKey(ctx context.Context, key blog.ServiceKey) (bool, error) {
	rival, err := s.transact(ctx, insertKey.withRow(keyRow{Name: key.Name, Hash: key.Hash[:], CreatedAt: store.Seconds(key.CreatedAt)}, allKeys))
	if err != nil {
		return false, err
	}
	stored, _ := rival["hash"].([]byte)
	return rival == nil || hashOf(stored) == key.Hash, nil
}

// Keys implements store.Keys.
func (s *Store) Keys(ctx context.Context) ([]blog.ServiceKey, error) {
	return listAs(ctx, s, selectKeys.with(allKeys), func(row keyRow) blog.ServiceKey {
		return blog.ServiceKey{Name: row.Name, Hash: hashOf(row.Hash), CreatedAt: store.Time(row.CreatedAt)}
	})
}

// DeleteKey implements store.Keys.
func (s *Store) DeleteKey(ctx context.Context, name string) error {
	_, err := s.transact(ctx, deleteKey.withRow(keyRow{Name: name}, allKeys))
	return err
}
