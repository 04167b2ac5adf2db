package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/img2web/img2web/internal/store"
)

// The files whose names start with N and a hyphen are step N, which takes the
// schema to version N. They run in the order of their names.
//
//go:embed migrations/*.sql
var migrations embed.FS

// ErrInUse refuses an upgrade while another process has the database open.
var ErrInUse = errors.New("another process has it open, and an earlier release would show everyone the posts that are meant for a few; stop it, and try again")

// migrate upgrades a database only under a lock that no other connection allows, even an idle one.
func (s *Store) migrate(ctx context.Context, steps fs.FS) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	var version int
	if err := errors.Join(conn.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version), conn.Close()); err != nil {
		return err
	}
	if version == 0 || version >= store.Version {
		return s.applySteps(ctx, steps)
	}
	// The writer has one connection, so these settings hold for the steps.
	const alone = "PRAGMA busy_timeout = 2000; PRAGMA locking_mode = EXCLUSIVE"
	if _, err := s.writer.ExecContext(ctx, alone); err != nil {
		return err
	}
	err = s.applySteps(ctx, steps)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == sqlite3.SQLITE_BUSY {
		return ErrInUse
	}
	// The lock is given up at the next read.
	_, shareErr := s.writer.ExecContext(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA locking_mode = NORMAL; SELECT 1 FROM site", lockWait.Milliseconds()))
	return errors.Join(err, shareErr)
}

// applySteps applies those that the database lacks. They are one transaction,
// so an interrupted upgrade leaves the database as it was.
func (s *Store) applySteps(ctx context.Context, steps fs.FS) error {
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
