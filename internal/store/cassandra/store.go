package cassandra

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

// Deletions that are for good carry a write time in the far future, so that a
// late or repeated write loses to them whatever the clocks say.
const (
	deletedForGood = 1 << 62
	purgedForGood  = deletedForGood + 1
)

// Store implements store.Store.
type Store struct {
	session     gocqlx.Session
	speculation gocql.SpeculativeExecutionPolicy
	onQuery     func()
}

// Open connects to a keyspace that Migrate has prepared.
func Open(ctx context.Context, config Config) (*Store, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	// The driver's error for a missing keyspace does not name the cause, so look first.
	err := config.withSchemaSession(ctx, "", func(session gocqlx.Session) error {
		version, err := storedVersion(ctx, session, config.Keyspace)
		if err == nil && version < SchemaVersion {
			return fmt.Errorf("keyspace %s is at schema version %d, not %d: run `img2web migrate` with the same Cassandra flags, or serve with --migrate",
				config.Keyspace, version, SchemaVersion)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	hosts := newHostPolicy(config.Datacenter)
	session, err := connect(ctx, config.cluster(config.Keyspace, hosts))
	if err != nil {
		return nil, err
	}
	store := &Store{session: session, speculation: hosts, onQuery: config.OnQuery}
	if store.onQuery == nil {
		store.onQuery = func() {}
	}
	return store, nil
}

// Close implements store.Store.
func (s *Store) Close() error {
	disconnect(s.session)
	return nil
}

// statement is CQL whose values are bound by position.
type statement string

func cql(text string, _ []string) statement { return statement(text) }

// run sends a statement that can safely be sent twice, and hands its result to read.
func (s *Store) run(ctx context.Context, text statement, values []any, read func(*gocql.Iter)) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	s.onQuery()
	query := s.session.Session.Query(string(text), values...).
		Idempotent(true).RetryPolicy(retry).SetSpeculativeExecutionPolicy(s.speculation)
	rows := query.WithContext(ctx).Iter()
	read(rows)
	return outage(rows.Close())
}

// write is run for a statement without a result. The statement must carry its
// own write time: a resend would otherwise get a later one, and could undo
// what was written in between.
func (s *Store) write(ctx context.Context, text statement, values ...any) error {
	return s.run(ctx, text, values, func(*gocql.Iter) {})
}

// get is run for at most one row.
func (s *Store) get(ctx context.Context, text statement, values []any, columns ...any) (found bool, err error) {
	err = s.run(ctx, text, values, func(rows *gocql.Iter) { found = rows.Scan(columns...) })
	return found, err
}

// writeTogether sends writes that share one partition key. Cassandra applies
// such a batch as one mutation, with no batch log.
func (s *Store) writeTogether(ctx context.Context, writes []gocql.BatchEntry) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	s.onQuery()
	batch := s.session.NewBatch(gocql.UnloggedBatch).WithContext(ctx).RetryPolicy(retry).SpeculativeExecutionPolicy(s.speculation)
	batch.Entries = writes
	return outage(s.session.ExecuteBatch(batch))
}

func entry(text statement, values ...any) gocql.BatchEntry {
	return gocql.BatchEntry{Stmt: string(text), Args: values, Idempotent: true}
}

// transactionAttempts gets past a dead coordinator, or a rival transaction.
const transactionAttempts = 3

// transact runs a lightweight transaction and returns the row that stopped it,
// or nil. That row may be the work of an earlier attempt whose reply was lost.
func (s *Store) transact(ctx context.Context, text statement, values ...any) (obstacle map[string]any, err error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	for range transactionAttempts {
		s.onQuery()
		obstacle = map[string]any{}
		rows := s.session.Session.Query(string(text), values...).WithContext(ctx).RetryPolicy(nil).NoSkipMetadata().Iter()
		rows.MapScan(obstacle)
		if err = rows.Close(); err == nil {
			if obstacle["[applied]"] == true {
				return nil, nil
			}
			return obstacle, nil
		}
	}
	return nil, outage(err)
}

func outage(err error) error { return blog.Outage("the database", err) }

var (
	siteTable = table.New(table.Metadata{Name: "site", Columns: []string{"id", "restored_from"}, PartKey: []string{"name"}})

	selectSite       = cql(siteTable.Get(siteTable.Metadata().Columns...))
	updateSiteOrigin = cql(siteTable.UpdateBuilder("restored_from").Existing().ToCql())
)

// Site implements store.Store.
func (s *Store) Site(ctx context.Context) (site blog.Site, err error) {
	found, err := s.get(ctx, selectSite, []any{"site"}, &site.ID, &site.RestoredFrom)
	if err == nil && !found {
		err = outage(errors.New("the site table is empty"))
	}
	return site, err
}

// SetRestoredFrom implements store.Store.
func (s *Store) SetRestoredFrom(ctx context.Context, siteID string) error {
	_, err := s.transact(ctx, updateSiteOrigin, siteID, "site")
	return err
}
