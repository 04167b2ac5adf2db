package cassandra

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"
	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/tracing"
)

// statement is CQL and the names of its values.
type statement struct {
	text  string
	names []string
}

func cql(text string, names []string) statement { return statement{text, names} }

// bound is a statement with its values, which are looked up by name: in the
// fields of row, and then in values.
type bound struct {
	statement
	row    any
	values qb.M
}

func (st statement) with(values qb.M) bound { return st.withRow(struct{}{}, values) }

func (st statement) withRow(row any, values qb.M) bound { return bound{st, row, values} }

func (s *Store) bind(ctx context.Context, b bound) (*gocqlx.Queryx, error) {
	query := s.session.ContextQuery(ctx, b.text, b.names).BindStructMap(b.row, b.values)
	return query, query.Err()
}

// run sends a statement that can safely be sent twice, and hands its result to read.
func (s *Store) run(ctx context.Context, b bound, read func(*gocqlx.Iterx) error) (err error) {
	defer tracing.Query(ctx, "cassandra", b.text).End(&err)
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	query, err := s.bind(ctx, b)
	if err != nil {
		return err
	}
	query.Idempotent(true).RetryPolicy(retry).SetSpeculativeExecutionPolicy(s.hosts)
	return s.send(ctx, func() error { return read(query.Iter()) })
}

// send repeats a statement that the driver gave up on by mistake. If a connection closes
// while the statement is being prepared on it, the driver takes that for the caller leaving.
func (s *Store) send(ctx context.Context, execute func() error) error {
	s.onQuery(ctx)
	err := execute()
	for tries := 0; tries < retry.NumRetries && errors.Is(err, context.Canceled) && ctx.Err() == nil; tries++ {
		err = execute()
	}
	return outage(err)
}

// list returns a statement's rows, as structs or, for one column, as values.
func list[Row any](ctx context.Context, s *Store, b bound) (rows []Row, err error) {
	err = s.run(ctx, b, func(result *gocqlx.Iterx) error { return result.Select(&rows) })
	return rows, err
}

// listAs is list for rows that stand for something else.
func listAs[Row, T any](ctx context.Context, s *Store, b bound, convert func(Row) T) ([]T, error) {
	rows, err := list[Row](ctx, s, b)
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = convert(row)
	}
	return items, err
}

// get is list for at most one row.
func get[Row any](ctx context.Context, s *Store, b bound) (row Row, found bool, err error) {
	rows, err := list[Row](ctx, s, b)
	if err != nil {
		return row, false, err
	}
	if len(rows) == 0 {
		return row, false, nil
	}
	return rows[0], true, nil
}

// write sends a statement without a result. The statement must carry its own
// write time: a resend would otherwise get a later one, and could undo what was
// written in between.
func (s *Store) write(ctx context.Context, b bound) error {
	return s.run(ctx, b, (*gocqlx.Iterx).Close)
}

// writeTogether sends writes with no batch log. Cassandra applies those
// that share a partition key as one mutation.
func (s *Store) writeTogether(ctx context.Context, writes ...bound) (err error) {
	defer tracing.Query(ctx, "cassandra", "BATCH").End(&err)
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	batch := s.session.Session.NewBatch(gocql.UnloggedBatch).WithContext(ctx).RetryPolicy(retry).SpeculativeExecutionPolicy(s.hosts)
	for _, write := range writes {
		query, err := s.bind(ctx, write)
		if err != nil {
			return err
		}
		batch.Entries = append(batch.Entries, gocql.BatchEntry{Stmt: write.text, Args: query.Values(), Idempotent: true})
	}
	return s.send(ctx, func() error { return s.session.ExecuteBatch(batch) })
}

// batchRows is how many small rows go in one batch.
const batchRows = 100

// writeBatches writes any number of small rows of one partition.
func writeBatches[T any](ctx context.Context, s *Store, items []T, rowOf func(T) bound) error {
	for chunk := range slices.Chunk(items, batchRows) {
		writes := make([]bound, len(chunk))
		for i, item := range chunk {
			writes[i] = rowOf(item)
		}
		if err := s.writeTogether(ctx, writes...); err != nil {
			return err
		}
	}
	return nil
}

// These get a transaction past a bad coordinator, or a rival transaction.
const (
	transactionAttempts = 5
	transactionPause    = 20 * time.Millisecond
)

// transact runs a lightweight transaction and returns the row that stopped it,
// or nil. That row may be the work of an earlier attempt whose reply was lost.
func (s *Store) transact(ctx context.Context, b bound) (obstacle map[string]any, err error) {
	defer tracing.Query(ctx, "cassandra", b.text).End(&err)
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	for attempt := range transactionAttempts {
		time.Sleep(time.Duration(attempt) * transactionPause)
		query, bindErr := s.bind(ctx, b)
		if bindErr != nil {
			return nil, bindErr
		}
		s.onQuery(ctx)
		obstacle = map[string]any{}
		rows := query.RetryPolicy(nil).NoSkipMetadata().Iter()
		rows.MapScan(obstacle)
		if err = rows.Close(); err == nil {
			if obstacle["[applied]"] == true {
				return nil, nil
			}
			return obstacle, nil
		}
		if ctx.Err() != nil {
			break
		}
		s.hosts.suspect(rows.Host())
	}
	return nil, outage(err)
}

// writeRevision is transact for a row that gets a new revision, and reports whether it was written.
func (s *Store) writeRevision(ctx context.Context, b bound, revision int64) (bool, error) {
	obstacle, err := s.transact(ctx, b)
	// A revision is random, so finding this one means that the write was ours.
	return err == nil && (obstacle == nil || obstacle["revision"] == revision), err
}

func outage(err error) error { return blog.Outage("the database", err) }

func timeUUID[ID interface{ UUID() [16]byte }](id ID) gocql.UUID { return id.UUID() }

// hashOf reads a stored hash. A column that was never written gives the zero one.
func hashOf(stored []byte) (hash [32]byte) {
	copy(hash[:], stored)
	return hash
}
