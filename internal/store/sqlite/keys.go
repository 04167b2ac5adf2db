package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// AddKey implements store.Keys.
func (s *Store) AddKey(ctx context.Context, key blog.ServiceKey) (bool, error) {
	return s.write(ctx, essential, "INSERT INTO service_keys VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET hash = ?2 WHERE hash = ?2",
		key.Name, key.Hash[:], store.Seconds(key.CreatedAt))
}

// Keys implements store.Keys.
func (s *Store) Keys(ctx context.Context) ([]blog.ServiceKey, error) {
	return list(ctx, s, func(rows *sql.Rows) (key blog.ServiceKey, err error) {
		var createdAt int64
		err = rows.Scan(&key.Name, (*hashColumn)(&key.Hash), &createdAt)
		key.CreatedAt = store.Time(createdAt)
		return key, err
	}, "SELECT name, hash, created_at FROM service_keys")
}

// DeleteKey implements store.Keys.
func (s *Store) DeleteKey(ctx context.Context, name string) error {
	return s.exec(ctx, "DELETE FROM service_keys WHERE name = ?", name)
}
