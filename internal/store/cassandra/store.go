package cassandra

import (
	"context"
	"errors"
	"sync"

	"github.com/scylladb/gocqlx/v2"
)

// Deletions that are for good carry a write time in the far future, so that a
// late or repeated write loses to them whatever the clocks say.
const (
	deletedForGood = 1 << 62
	purgedForGood  = deletedForGood + 1
)

// Store implements store.Store.
type Store struct {
	session gocqlx.Session
	hosts   *hostPolicy
	onQuery func(context.Context)
	// localTo is the datacenter of LOCAL_QUORUM, if that is in use.
	localTo string
	// listedDays has the days of listed_posts that are known to be in days, from which none is ever removed.
	listedDays *sync.Map
}

// Open connects to a keyspace that Migrate has prepared.
func Open(ctx context.Context, config Config) (*Store, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	// The driver's error for a missing keyspace does not name the cause, so look first.
	err := config.withSchemaSession(ctx, "", func(session gocqlx.Session) error { return checkVersion(ctx, session, config.Keyspace) })
	if err != nil {
		return nil, err
	}
	hosts := newHostPolicy(config)
	session, err := connect(ctx, config.cluster(config.Keyspace, hosts))
	if err != nil {
		return nil, err
	}
	s := &Store{session: session, hosts: hosts, onQuery: config.OnQuery, listedDays: &sync.Map{}}
	if config.Local {
		s.localTo = config.Datacenter
	}
	if s.onQuery == nil {
		s.onQuery = func(context.Context) {}
	}
	if err := errors.Join(s.makeSecret(ctx), s.startTaskCursor(ctx)); err != nil {
		disconnect(session)
		return nil, err
	}
	return s, nil
}

// Compact implements store.Store. Cassandra compacts by itself.
func (*Store) Compact(context.Context) error { return nil }

// Close implements store.Store.
func (s *Store) Close() error {
	disconnect(s.session)
	return nil
}
