package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// scrubDelay lets one checkpoint serve many writes.
	scrubDelay = time.Second
	// checkpointWait is how long writes are held up for a reader who still uses the log.
	checkpointWait = 100 * time.Millisecond
)

// scrubber runs a function soon after each write, and until it succeeds.
type scrubber struct {
	due  chan struct{}
	stop func()
}

func startScrubber(scrub func(context.Context) error) *scrubber {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	s := &scrubber{due: make(chan struct{}, 1), stop: func() {
		cancel()
		running.Wait()
	}}
	running.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-s.due:
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(scrubDelay):
			}
			if scrub(ctx) != nil {
				s.wake()
			}
		}
	})
	return s
}

func (s *scrubber) wake() {
	select {
	case s.due <- struct{}{}:
	default:
	}
}

// scrub takes what has been deleted out of the files: it stays in the database until
// a checkpoint, and in the log until that is emptied. It then takes back the reserve.
func (s *Store) scrub(ctx context.Context) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := s.checkpoint(ctx, conn); err != nil {
		return err
	}
	use, err := useOf(ctx, conn)
	if err != nil {
		return err
	}
	return errors.Join(s.reserve.shrink(use.reserveFor(0)), s.reserve.grow(use.reserveFor(0)))
}

var errLogInUse = errors.New("its write-ahead log is in use")

// checkpoint moves the write-ahead log into the database, and empties it.
func (s *Store) checkpoint(ctx context.Context, conn *sql.Conn) error {
	ctx = context.WithoutCancel(ctx)
	if err := setLockWait(ctx, conn, checkpointWait); err != nil {
		return err
	}
	return errors.Join(s.reserve.spend(0, func() error { return emptyLog(ctx, conn) }), setLockWait(ctx, conn, lockWait))
}

func setLockWait(ctx context.Context, conn *sql.Conn, wait time.Duration) error {
	_, err := conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", wait.Milliseconds()))
	return err
}

func emptyLog(ctx context.Context, conn *sql.Conn) error {
	var busy bool
	if err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err != nil {
		return err
	}
	if busy {
		return errLogInUse
	}
	return nil
}

// Compact implements store.Store. It rebuilds the file, which from then on gives what is deleted back to the disk.
func (s *Store) Compact(ctx context.Context) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return outage(err)
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "PRAGMA auto_vacuum = FULL; VACUUM"); err != nil {
		return outage(err)
	}
	// SQLite does not wait for another process's checkpoint, as it does for a write.
	for began := time.Now(); ; time.Sleep(checkpointWait / 10) {
		if err := emptyLog(ctx, conn); !errors.Is(err, errLogInUse) || time.Since(began) > lockWait {
			return outage(err)
		}
	}
}
