// Package sqlite is the embedded store: one SQLite file, which operator
// commands can use beside a running server.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/img2web/img2web/internal/blog"
)

// FileName is the database's name within its folder.
const FileName = "img2web.db"

// Store implements store.Store.
type Store struct {
	// SQLite has one writer at a time. Queueing for one connection is fair,
	// which waiting on the file's lock is not.
	writer  *sql.DB
	readers *sql.DB
	room    roomProbe
}

// Open opens the database in dir, and creates both if need be.
func Open(ctx context.Context, dir string) (*Store, error) { return open(ctx, dir, migrations) }

func open(ctx context.Context, dir string, steps fs.FS) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	settings := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {
			"busy_timeout(10000)", "journal_mode(WAL)", "journal_size_limit(16777216)",
			"synchronous(FULL)",                         // survives a power cut,
			"fullfsync(ON)", "checkpoint_fullfsync(ON)", // also on macOS, whose fsync stops at the drive's cache
			"secure_delete(ON)", // overwrites what is deleted
			"cache_size(-256)",  // KiB for each connection; the system caches the file once for all
		},
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	s := &Store{room: roomProbe{dir: dir}}
	if s.writer, err = openPool(source.String(), 1); err != nil {
		return nil, err
	}
	if s.readers, err = openPool(source.String(), 2*runtime.GOMAXPROCS(0)); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err := s.migrate(ctx, steps); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

func openPool(source string, connections int) (*sql.DB, error) {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// Close implements store.Store.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// write runs statements, all or none, that share their numbered values.
// It reports whether the last one changed a row.
func (s *Store) write(ctx context.Context, statements string, values ...any) (changed bool, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) error {
		changed, err = changedRows(tx.ExecContext(ctx, statements, values...))
		return err
	})
	return changed && err == nil, outage(err)
}

// exec is write for a caller who need not know whether a row changed.
func (s *Store) exec(ctx context.Context, statements string, values ...any) error {
	_, err := s.write(ctx, statements, values...)
	return err
}

func changedRows(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func list[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), query string, values ...any) ([]T, error) {
	// These reads are short, and a context that can end costs each two goroutines.
	rows, err := s.readers.QueryContext(context.WithoutCancel(ctx), query, values...)
	if err != nil {
		return nil, outage(err)
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, outage(err)
		}
		items = append(items, item)
	}
	return items, outage(rows.Err())
}

func get[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), query string, values ...any) (item T, found bool, err error) {
	items, err := list(ctx, s, scan, query, values...)
	if len(items) == 0 {
		return item, false, err
	}
	return items[0], true, err
}

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// hashColumn scans a hash. An empty column gives the zero one.
type hashColumn [32]byte

func (h *hashColumn) Scan(value any) error {
	stored, _ := value.([]byte)
	copy(h[:], stored)
	return nil
}

// idColumn scans an id that is stored as its SortKey.
type idColumn blog.PostID

func (c *idColumn) Scan(value any) error {
	key, _ := value.([]byte)
	if len(key) != 16 {
		return errors.New("a stored id is malformed")
	}
	*c = idColumn(blog.PostIDFromSortKey([16]byte(key)))
	return nil
}

func outage(err error) error { return blog.Outage("the database", err) }
