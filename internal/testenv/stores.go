package testenv

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/sqlite"
)

// Discard is a log for tests that do not read it.
var Discard = slog.New(slog.DiscardHandler)

// OpenCassandra opens a keyspace until the test ends.
func OpenCassandra(t testing.TB, config cassandra.Config) *cassandra.Store {
	t.Helper()
	opened, err := cassandra.Open(t.Context(), config)
	Check(t, err)
	t.Cleanup(func() { Check(t, opened.Close()) })
	return opened
}

// OpenSQLite opens the embedded store in dir until the test ends.
func OpenSQLite(t testing.TB, dir string) *sqlite.Store {
	t.Helper()
	opened, err := sqlite.Open(t.Context(), dir)
	Check(t, err)
	t.Cleanup(func() { Check(t, opened.Close()) })
	return opened
}

// EachStore runs a test on an empty store of each kind.
func EachStore(t *testing.T, test func(t *testing.T, s store.Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, OpenSQLite(t, t.TempDir())) })
	t.Run("cassandra", func(t *testing.T) { test(t, OpenCassandra(t, Keyspace(t))) })
}

// CassandraFlags are the binary's flags for a keyspace.
func CassandraFlags(config cassandra.Config) []string {
	return []string{"--cassandra", strings.Join(config.Hosts, ","), "--keyspace", config.Keyspace}
}

// EachStoreFlags runs a test with the binary's flags for an empty store of each kind.
func EachStoreFlags(t *testing.T, test func(t *testing.T, flags []string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, []string{"--data", t.TempDir()}) })
	t.Run("cassandra", func(t *testing.T) { test(t, CassandraFlags(Keyspace(t))) })
}

// Subscription is the edge by which reader subscribes to author.
func Subscription(reader, author blog.Login) blog.Edge {
	return blog.Edge{From: reader, Relation: blog.Subscription, To: author}
}
