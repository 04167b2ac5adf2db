package sqlite

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Site implements store.Store.
func (s *Store) Site(ctx context.Context) (site blog.Site, err error) {
	err = s.readers.QueryRowContext(ctx, "SELECT id, restored_from, secret, derived_version FROM site").
		Scan(&site.ID, &site.RestoredFrom, &site.Secret, &site.Derived)
	return site, outage(err)
}

// SetRestoredFrom implements store.Store.
func (s *Store) SetRestoredFrom(ctx context.Context, siteID string) error {
	return s.exec(ctx, "UPDATE site SET restored_from = ?", siteID)
}

// SetDerived implements store.Store.
func (s *Store) SetDerived(ctx context.Context, version int) error {
	return s.exec(ctx, "UPDATE site SET derived_version = ?", version)
}

// Ready implements store.Store. A full disk still answers reads, so it is tried with a write.
func (s *Store) Ready(ctx context.Context) error {
	if _, err := s.Site(ctx); err != nil {
		return err
	}
	return outage(s.room.check())
}

// Compact implements store.Store. Deleted text stays in the write-ahead log
// until that is emptied, and freed pages in the file until it is rebuilt.
func (s *Store) Compact(ctx context.Context) error {
	var free int
	err := s.writer.QueryRowContext(ctx, "PRAGMA freelist_count").Scan(&free)
	if err == nil && free > 0 {
		_, err = s.writer.ExecContext(ctx, "VACUUM")
	}
	if err != nil {
		return outage(err)
	}
	var busy bool
	if err = s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err == nil && busy {
		err = errors.New("its write-ahead log is in use")
	}
	return outage(err)
}

const (
	probeBytes    = 1 << 20
	probeInterval = time.Second
)

// roomProbe finds out whether a folder can take a small post.
type roomProbe struct {
	dir string

	mu      sync.Mutex
	triedAt time.Time
	err     error
}

// check writes at most once in probeInterval, since anyone may ask.
func (p *roomProbe) check() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.triedAt) >= probeInterval {
		p.triedAt, p.err = time.Now(), p.write()
	}
	return p.err
}

func (p *roomProbe) write() error {
	file, err := os.CreateTemp(p.dir, "probe-")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, probeBytes))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
