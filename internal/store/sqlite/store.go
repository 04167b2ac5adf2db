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
	"sync/atomic"
	"syscall"
	"time"

	_ "modernc.org/sqlite" // the database/sql driver

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/tracing"
)

// FileName is the database's name within its folder.
const FileName = "img2web.db"

// lockWait is how long a write waits for another process's.
const lockWait = 10 * time.Second

// Store implements store.Store.
type Store struct {
	hasWritten atomic.Bool
	dir        string
	// SQLite has one writer at a time. Queueing for one connection is fair,
	// which waiting on the file's lock is not.
	writer   *sql.DB
	readers  *sql.DB
	reserve  reserve
	probe    probe
	scrubber *scrubber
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
			fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()), "journal_mode(WAL)", "journal_size_limit(16777216)",
			"synchronous(FULL)",                         // survives a power cut,
			"fullfsync(ON)", "checkpoint_fullfsync(ON)", // also on macOS, whose fsync stops at the drive's cache
			"secure_delete(ON)", // overwrites what is deleted
			"cache_size(-256)",  // KiB for each connection; the system caches the file once for all
		},
	}
	s := &Store{dir: filepath.Dir(path), reserve: reserve(filepath.Join(filepath.Dir(path), ReserveName))}
	if s.readers, err = openPool(path, settings, 2*runtime.GOMAXPROCS(0)); err != nil {
		return nil, err
	}
	// A new file gives what is deleted back to the disk. Only Compact can change that of one that exists.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		settings.Set("_auto_vacuum", "FULL")
	}
	if s.writer, err = openPool(path, settings, 1); err != nil {
		return nil, errors.Join(err, s.readers.Close())
	}
	s.scrubber = startScrubber(s.scrub)
	if err := s.migrate(ctx, steps); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

func openPool(path string, settings url.Values, connections int) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// Close implements store.Store.
func (s *Store) Close() error {
	s.scrubber.stop()
	return errors.Join(s.readers.Close(), s.writer.Close())
}

func changedRows(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func list[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), query string, values ...any) (_ []T, err error) {
	defer tracing.Query(ctx, "sqlite", query).End(&err)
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

func outage(err error) error {
	if isFull(err) {
		err = fmt.Errorf("%w: %w", syscall.ENOSPC, err)
	}
	return blog.Outage("the database", err)
}
