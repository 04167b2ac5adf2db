package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// SetSuspension implements store.Suspensions.
func (s *Store) SetSuspension(ctx context.Context, login blog.Login, suspended bool) error {
	if !suspended {
		return s.exec(ctx, "DELETE FROM suspensions WHERE login = ?", login)
	}
	return s.exec(ctx, "INSERT INTO suspensions SELECT ?1 WHERE "+notDeleted+" ON CONFLICT DO NOTHING", login)
}

// Suspensions implements store.Suspensions.
func (s *Store) Suspensions(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error) {
	return list(ctx, s, scanValue[blog.Login], "SELECT login FROM suspensions WHERE login > ? ORDER BY login LIMIT ?", after, limit)
}
