package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

const selectApplications = "SELECT id, login, reason, password_hash, gateway_id, display_name FROM applications "

func scanApplication(rows *sql.Rows) (a blog.Application, err error) {
	err = rows.Scan((*idColumn)(&a.ID), &a.Login, &a.Reason, &a.PasswordHash, (*hashColumn)(&a.GatewayID), &a.DisplayName)
	return a, err
}

// AddApplication implements store.Applications.
func (s *Store) AddApplication(ctx context.Context, a blog.Application) (bool, error) {
	return s.write(ctx, ordinary, "INSERT INTO applications VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (shape) DO UPDATE SET id = ?2 WHERE id = ?2",
		a.Login.Shape(), a.ID.SortKey(), a.Login, a.Reason, a.PasswordHash, a.GatewayID[:], a.DisplayName)
}

// Application implements store.Applications.
func (s *Store) Application(ctx context.Context, shape blog.Login) (blog.Application, bool, error) {
	return get(ctx, s, scanApplication, selectApplications+"WHERE shape = ?", shape)
}

// Applications implements store.Applications.
func (s *Store) Applications(ctx context.Context, after blog.ID, limit int) ([]blog.Application, error) {
	return list(ctx, s, scanApplication, selectApplications+"WHERE id > ? ORDER BY id LIMIT ?", after.SortKey(), limit)
}

// DeleteApplication implements store.Applications.
func (s *Store) DeleteApplication(ctx context.Context, a blog.Application) error {
	return s.exec(ctx, "DELETE FROM applications WHERE id = ?", a.ID.SortKey())
}
