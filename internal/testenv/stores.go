package testenv

import (
	"crypto/rand"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/sqlite"
)

// Discard is a log for tests that do not read it.
var Discard = slog.New(slog.DiscardHandler)

// UnusedKeyspace names a keyspace that does not exist, on the throwaway node that make test starts.
func UnusedKeyspace(t testing.TB) cassandra.Config {
	t.Helper()
	host := os.Getenv("IMG2WEB_TEST_CASSANDRA")
	if host == "" {
		missing(t, "Cassandra at IMG2WEB_TEST_CASSANDRA")
	}
	return cassandra.Config{Hosts: []string{host}, Keyspace: "test_" + strings.ToLower(rand.Text()[:12]), Log: Discard}
}

// ChangeSchema runs work while no other test changes a schema, which Cassandra cannot take.
func ChangeSchema(t testing.TB, work func()) {
	t.Helper()
	exclusively(t, "schema", work)
}

// Keyspace returns a new, empty keyspace with the schema.
func Keyspace(t testing.TB) cassandra.Config {
	t.Helper()
	config := UnusedKeyspace(t)
	ChangeSchema(t, func() {
		_, err := cassandra.Migrate(t.Context(), config, 0)
		Check(t, err)
	})
	return config
}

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
