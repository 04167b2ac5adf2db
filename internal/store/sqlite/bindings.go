package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

const selectBinding = "SELECT coalesce((SELECT login FROM bindings WHERE gateway_id = ?), '')"

// Binding implements store.Bindings.
func (s *Store) Binding(ctx context.Context, id blog.SecretHash) (blog.Login, error) {
	login, _, err := get(ctx, s, scanValue[blog.Login], selectBinding, id[:])
	return login, err
}

// ReplaceBinding implements store.Bindings.
func (s *Store) ReplaceBinding(ctx context.Context, id blog.SecretHash, old, login blog.Login) (bool, error) {
	var stored blog.Login
	err := s.transact(ctx, essential, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, selectBinding, id[:]).Scan(&stored); err != nil {
			return err
		}
		if stored != old {
			return nil
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM bindings WHERE gateway_id = ?1; INSERT INTO bindings SELECT ?1, ?2 WHERE ?2 != ''", id[:], login)
		return err
	})
	return err == nil && (stored == old || stored == login), outage(err)
}
