package testenv

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gocql/gocql"

	schema "github.com/img2web/img2web/cassandra"
	"github.com/img2web/img2web/internal/store/cassandra"
)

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

// Keyspace returns a keyspace with the schema and a new, empty site. Tests take turns with
// a few keyspaces, because each table holds a megabyte of the node's heap and slows the making of the next.
func Keyspace(t testing.TB) cassandra.Config {
	t.Helper()
	config := UnusedKeyspace(t)
	config.Keyspace = reserveKeyspace(t, config.Hosts[0])
	truncateTables(t, config)
	ChangeSchema(t, func() {
		_, err := cassandra.Migrate(t.Context(), config, 0)
		Check(t, err)
	})
	return config
}

// reserveKeyspace returns a name that no other test, in any process, uses until this one ends.
func reserveKeyspace(t testing.TB, host string) string {
	family := sha256.Sum256([]byte(host + schema.Schema))
	for number := 0; ; number++ {
		name := fmt.Sprintf("test_%x_%d", family[:4], number)
		lock := lockFile(t, name)
		if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			t.Cleanup(func() { Check(t, lock.Close()) })
			return name
		}
		Check(t, lock.Close())
	}
}

func truncateTables(t testing.TB, config cassandra.Config) {
	cluster := gocql.NewCluster(config.Hosts...)
	cluster.Timeout, cluster.ConnectTimeout, cluster.NumConns = time.Minute, time.Minute, 1
	cluster.Events.DisableSchemaEvents = true
	session, err := cluster.CreateSession()
	Check(t, err)
	defer session.Close()
	tables, err := session.Query("SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?", config.Keyspace).Iter().SliceMap()
	Check(t, err)
	for _, table := range tables {
		Check(t, session.Query(fmt.Sprintf("TRUNCATE %s.%s", config.Keyspace, table["table_name"])).Exec())
	}
}
