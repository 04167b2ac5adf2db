package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// writeKind says how soon a write is refused as the disk fills up.
type writeKind struct {
	// halves is how many halves of the reserve it must leave.
	halves int64
	// bytes is the size of its pictures.
	bytes int64
}

var (
	// essential writes delete, protect people, or keep them signed in and reading.
	essential = writeKind{halves: 0}
	// ordinary writes add a little, such as a comment.
	ordinary = writeKind{halves: 1}
)

// withPictures is the kind that is refused first.
func withPictures(bytes int) writeKind { return writeKind{halves: 2, bytes: int64(bytes)} }

const (
	// A deletion writes to the log all the pages that it frees, and those that move into their place.
	mostReserved = 2 * blog.MaxPostBytes
	// slack is for the rows and indexes that go with any write.
	slack = 512 << 10
)

// fileUse is in bytes.
type fileUse struct{ size, unused int64 }

func useOf(ctx context.Context, conn *sql.Conn) (use fileUse, err error) {
	err = conn.QueryRowContext(ctx, "SELECT page_count * page_size, freelist_count * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").
		Scan(&use.size, &use.unused)
	return use, err
}

// reserveFor is the size of a whole reserve once some bytes are added. A small database needs no more than its own size.
func (u fileUse) reserveFor(bytes int64) int64 { return min(u.size+bytes, mostReserved) + slack }

// admit fills the part of the reserve that a write must leave, and returns its size.
func (s *Store) admit(ctx context.Context, conn *sql.Conn, kind writeKind) (keep int64, _ error) {
	if kind == essential {
		return 0, nil
	}
	use, err := useOf(ctx, conn)
	if err != nil {
		return 0, err
	}
	if use.unused >= kind.bytes+slack { // The file will not grow, so the write only borrows room for the log.
		return 0, nil
	}
	keep = use.reserveFor(kind.bytes) * kind.halves / 2
	if s.reserve.grow(keep) == nil {
		return keep, nil
	}
	if err := s.reclaimLog(ctx, conn); err != nil {
		return 0, err
	}
	return keep, s.reserve.grow(keep)
}

// reclaimLog frees the room that the write-ahead log holds, unless a reader still uses it.
func (s *Store) reclaimLog(ctx context.Context, conn *sql.Conn) error {
	err := s.checkpoint(ctx, conn)
	if errors.Is(err, errLogInUse) {
		return nil
	}
	return err
}

const (
	probeBytes    = 1 << 20
	probeInterval = time.Second
)

// probe remembers whether there was room for a small post.
type probe struct {
	mu      sync.Mutex
	triedAt time.Time
	err     error
}

// checkRoom writes at most once in probeInterval, since anyone may ask. A write may have made room sooner.
func (s *Store) checkRoom(ctx context.Context) error {
	s.probe.mu.Lock()
	defer s.probe.mu.Unlock()
	if time.Since(s.probe.triedAt) >= probeInterval || s.probe.err != nil && s.hasWritten.Swap(false) {
		s.probe.triedAt, s.probe.err = time.Now(), s.tryRoom(context.WithoutCancel(ctx))
	}
	return s.probe.err
}

// tryRoom takes a connection that reads, so that a long write does not make the site seem down.
func (s *Store) tryRoom(ctx context.Context) error {
	conn, err := s.readers.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	use, err := useOf(ctx, conn)
	if err != nil {
		return err
	}
	if use.unused >= probeBytes+slack {
		return nil
	}
	whole := use.reserveFor(0)
	return errors.Join(s.reserve.grow(max(whole, s.reserve.size())+probeBytes), s.reserve.shrink(whole))
}
