package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/img2web/img2web/internal/platform/tracing"
)

// transact runs work as one transaction, if the disk has room for a write of its kind. It may run it more than once.
func (s *Store) transact(ctx context.Context, kind writeKind, work func(*sql.Tx) error) (err error) {
	defer tracing.Query(ctx, "sqlite", "TRANSACTION").End(&err)
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	keep, err := s.admit(ctx, conn, kind)
	if err != nil {
		return err
	}
	defer s.scrubber.wake()
	defer s.hasWritten.Store(true)
	try := func() error {
		tx, err := conn.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return errors.Join(err, tx.Rollback())
		}
		return tx.Commit()
	}
	if err := try(); !isFull(err) {
		return err
	}
	if err := s.reclaimLog(ctx, conn); err != nil {
		return err
	}
	return s.reserve.spend(keep, try)
}

// connect returns the one connection that writes. Opening it takes some room too.
func (s *Store) connect(ctx context.Context) (conn *sql.Conn, err error) {
	err = s.reserve.spend(0, func() (err error) {
		conn, err = s.writer.Conn(ctx)
		return err
	})
	return conn, err
}

// write runs statements, all or none, that share their numbered values.
// It reports whether the last one changed a row.
func (s *Store) write(ctx context.Context, kind writeKind, statements string, values ...any) (changed bool, err error) {
	err = s.transact(ctx, kind, func(tx *sql.Tx) error {
		changed, err = changedRows(tx.ExecContext(ctx, statements, values...))
		return err
	})
	return changed && err == nil, outage(err)
}

// exec is an essential write, for a caller who need not know whether a row changed.
func (s *Store) exec(ctx context.Context, statements string, values ...any) error {
	return s.add(ctx, essential, statements, values...)
}

// add is exec for a write of another kind.
func (s *Store) add(ctx context.Context, kind writeKind, statements string, values ...any) error {
	_, err := s.write(ctx, kind, statements, values...)
	return err
}

// deleteInBatches repeats a statement until it finds nothing to delete. Other writers
// get their turn in between, and on a full disk the reserve is enough for each batch.
func (s *Store) deleteInBatches(ctx context.Context, statement string, values ...any) error {
	for {
		deleted, err := s.write(ctx, essential, statement, values...)
		if err != nil {
			return err
		}
		if !deleted {
			return nil
		}
	}
}
