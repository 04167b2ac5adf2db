package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/img2web/img2web/internal/store"
)

// The files whose names start with N and a hyphen are step N, which takes the
// schema to version N. They run in the order of their names.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies the steps that the database lacks. They are one transaction,
// so an interrupted upgrade leaves the database as it was.
func (s *Store) migrate(ctx context.Context, steps fs.FS) error {
	return s.transact(ctx, essential, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version >= store.Version {
			oldest := version // without a mark, if a later release has moved it
			_ = tx.QueryRowContext(ctx, "SELECT oldest_to_serve FROM site").Scan(&oldest)
			return store.CheckMayServe(oldest)
		}
		for step := version + 1; step <= store.Version; step++ {
			if err := applyStep(ctx, tx, steps, step); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf("UPDATE site SET oldest_to_serve = %d; PRAGMA user_version = %d", store.OldestToServe, store.Version))
		return err
	})
}

func applyStep(ctx context.Context, tx *sql.Tx, steps fs.FS, step int) error {
	names, err := fs.Glob(steps, fmt.Sprintf("migrations/%d-*.sql", step))
	if err != nil {
		return err
	}
	for _, name := range names {
		statements, err := fs.ReadFile(steps, name)
		if err == nil {
			_, err = tx.ExecContext(ctx, string(statements))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
