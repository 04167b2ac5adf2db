package sqlite

import (
	"context"
	"database/sql"

	"github.com/img2web/img2web/internal/blog"
)

func scanImport(rows *sql.Rows) (i blog.Import, err error) {
	err = rows.Scan(&i.Login, &i.Job, &i.Status)
	return i, err
}

// Import implements store.Imports.
func (s *Store) Import(ctx context.Context, login blog.Login) (blog.Import, error) {
	latest, _, err := get(ctx, s, scanImport, "SELECT login, job, status FROM imports WHERE login = ?", login)
	return latest, err
}

// ReplaceImport implements store.Imports.
func (s *Store) ReplaceImport(ctx context.Context, i blog.Import, oldJob int64) (bool, error) {
	if oldJob == 0 {
		return s.write(ctx, essential, "INSERT INTO imports VALUES (?, ?, ?) ON CONFLICT DO NOTHING", i.Login, i.Job, i.Status)
	}
	return s.write(ctx, essential, "UPDATE imports SET job = ?, status = ? WHERE login = ? AND job = ?", i.Job, i.Status, i.Login, oldJob)
}
