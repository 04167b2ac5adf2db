package cassandra

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"

	"github.com/img2web/img2web/internal/blog"
)

// Sent is one request that the driver was asked to send.
type Sent struct {
	// Statements has several for a batch.
	Statements  []string
	Consistency gocql.Consistency
	// PartitionKeys has the first value of each statement of a batch.
	PartitionKeys []any
}

// Tap sees every request at the point where the driver picks a node for it.
type Tap struct {
	mu   sync.Mutex
	sent []Sent
	// writesLeft, if set, is how many more writes are sent.
	writesLeft *int
}

// Attach makes a store that is opened with config report to the tap.
func (t *Tap) Attach(config *Config) {
	config.adjust = func(cluster *gocql.ClusterConfig) {
		cluster.PoolConfig.HostSelectionPolicy = tappedPolicy{cluster.PoolConfig.HostSelectionPolicy, t}
	}
}

// Drain returns what was sent since the last call.
func (t *Tap) Drain() []Sent {
	t.mu.Lock()
	defer t.mu.Unlock()
	sent := slices.Clone(t.sent)
	t.sent = nil
	return sent
}

// FailAfterWrites lets so many more writes through, and then finds no node for any.
func (t *Tap) FailAfterWrites(writes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writesLeft = &writes
}

type tappedPolicy struct {
	gocql.HostSelectionPolicy
	tap *Tap
}

func (p tappedPolicy) Pick(request gocql.ExecutableQuery) gocql.NextHost {
	sent := Sent{Consistency: request.GetConsistency()}
	switch request := request.(type) {
	case *gocql.Query:
		sent.Statements = []string{request.Statement()}
	case *gocql.Batch:
		for _, entry := range request.Entries {
			sent.Statements, sent.PartitionKeys = append(sent.Statements, entry.Stmt), append(sent.PartitionKeys, entry.Args[0])
		}
	}
	p.tap.mu.Lock()
	defer p.tap.mu.Unlock()
	p.tap.sent = append(p.tap.sent, sent)
	if left := p.tap.writesLeft; left != nil && !strings.HasPrefix(sent.Statements[0], "SELECT") {
		if *left--; *left < 0 {
			return func() gocql.SelectedHost { return nil }
		}
	}
	return p.HostSelectionPolicy.Pick(request)
}

// SlowDown makes every answer to a store that is opened with config late, once slow is set.
func SlowDown(config *Config, slow *atomic.Bool) {
	config.adjust = func(cluster *gocql.ClusterConfig) { cluster.FrameHeaderObserver = dawdler{slow} }
}

type dawdler struct{ slow *atomic.Bool }

func (d dawdler) ObserveFrameHeader(context.Context, gocql.ObservedFrameHeader) {
	if d.slow.Load() {
		time.Sleep(2 * speculationDelay)
	}
}

// Session lets a test look behind the store's back.
func (s *Store) Session() *gocql.Session { return s.session.Session }

// DeleteNewPosts writes what DeletePost would for so many posts made just now, in one round trip.
func (s *Store) DeleteNewPosts(ctx context.Context, author blog.Login, count int) error {
	var writes []bound
	for range count {
		writes = append(writes, deletionOf(author, blog.NewPostID(time.Now()))...)
	}
	return s.writeTogether(ctx, writes...)
}

// UpgradeFrom returns the statements that Migrate sends to a keyspace at version.
func UpgradeFrom(version int) []string { return upgradeFrom(version) }

// Run sends statements as Migrate does.
func Run(ctx context.Context, config Config, keyspace string, statements ...string) error {
	return config.withSchemaSession(ctx, keyspace, func(session gocqlx.Session) error {
		for _, statement := range statements {
			if err := changeSchema(ctx, session, statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// TellOfKeyspace does at once what the driver does a while after a keyspace is made or altered.
func (s *Store) TellOfKeyspace(name string) {
	s.hosts.KeyspaceChanged(gocql.KeyspaceUpdateEvent{Keyspace: name})
}

// KnowsReplicas reports whether statements are still sent to their replicas.
func (s *Store) KnowsReplicas() bool {
	return !s.hosts.HostSelectionPolicy.(*replicaPolicy).failed.Load()
}
