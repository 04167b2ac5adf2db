package cassandra_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocql/gocql"

	schema "github.com/img2web/img2web/cassandra"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/storetest"
	"github.com/img2web/img2web/internal/testenv"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return testenv.OpenCassandra(t, testenv.Keyspace(t)) })
}

func TestOpenSaysWhatToRunUntilMigrated(t *testing.T) {
	config := testenv.UnusedKeyspace(t)
	wantAdvice := func() {
		t.Helper()
		if _, err := cassandra.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "img2web migrate") {
			t.Fatalf("got %v, want advice to migrate", err)
		}
	}
	wantAdvice()
	testenv.ChangeSchema(t, func() {
		if _, err := cassandra.Migrate(t.Context(), config, 3); err == nil || !strings.Contains(err.Error(), "from 1 to 1") {
			t.Fatalf("three replicas on one node: got %v", err)
		}
		for range 2 {
			replication, err := cassandra.Migrate(t.Context(), config, 0)
			if err != nil || replication["datacenter1"] != "1" {
				t.Fatalf("got %v, %v, want one replica", replication, err)
			}
		}
	})
	session := testenv.OpenCassandra(t, config).Session()
	setVersion := func(version int) {
		testenv.Check(t, session.Query("UPDATE site SET schema_version = ? WHERE name = 'site' IF EXISTS", version).Exec())
	}
	setVersion(store.Version + 1)
	testenv.OpenCassandra(t, config)
	testenv.Check(t, session.Query("UPDATE site SET oldest_to_serve = ? WHERE name = 'site' IF EXISTS", store.Version+1).Exec())
	if _, err := cassandra.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "upgrade img2web") {
		t.Errorf("got %v, want advice to upgrade", err)
	}
	setVersion(store.Version - 1)
	wantAdvice()
}

func TestMigrateWaitsForTheNamedNodesToJoin(t *testing.T) {
	config := testenv.UnusedKeyspace(t)
	config.Hosts = append(config.Hosts, testenv.FreeAddress(t))
	testenv.ChangeSchema(t, func() {
		if _, err := cassandra.Migrate(t.Context(), config, 0); err == nil || !strings.Contains(err.Error(), "2 nodes are named, but the cluster has 1") {
			t.Fatalf("got %v, want a refusal", err)
		}
		// Once the keyspace is there, its replication is settled.
		for _, replicas := range []int{1, 0} {
			_, err := cassandra.Migrate(t.Context(), config, replicas)
			testenv.Check(t, err)
		}
	})
}

func TestLocalQuorumNeedsItsDatacenter(t *testing.T) {
	config := testenv.Keyspace(t)
	config.Local = true
	if _, err := cassandra.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "--cassandra-datacenter") {
		t.Fatalf("got %v, want the flag named", err)
	}
	var tap cassandra.Tap
	tap.Attach(&config)
	config.Datacenter = "datacenter1"
	opened := testenv.OpenCassandra(t, config)
	tap.Drain()
	_, err := opened.User(t.Context(), "ada")
	testenv.Check(t, err)
	if sent := tap.Drain(); len(sent) != 1 || sent[0].Consistency != gocql.LocalQuorum {
		t.Errorf("sent %v, want one statement at LOCAL_QUORUM", sent)
	}
}

func TestSlowLoneNodeFailsNothing(t *testing.T) {
	var slow atomic.Bool
	config := testenv.Keyspace(t)
	cassandra.SlowDown(&config, &slow)
	opened := testenv.OpenCassandra(t, config)
	slow.Store(true)
	_, err := opened.Site(t.Context())
	testenv.Check(t, err)
}

func TestSchemaRunsInCqlsh(t *testing.T) {
	config := testenv.UnusedKeyspace(t)
	host, port, _ := net.SplitHostPort(config.Hosts[0])
	file := filepath.Join(t.TempDir(), "schema.cql")
	// Only the keyspace's name differs, so that the test can run again.
	testenv.Check(t, os.WriteFile(file, []byte(strings.ReplaceAll(schema.Schema, "img2web", config.Keyspace)), 0o600))
	cqlsh := exec.CommandContext(t.Context(), testenv.Tool(t, "cqlsh"), "--request-timeout=60", "-f", file, host, port)
	cqlsh.Env = append(os.Environ(), "HOME="+t.TempDir())
	testenv.ChangeSchema(t, func() {
		if output, err := cqlsh.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	})
	apptest.Serve(t, apptest.Alone(testenv.OpenCassandra(t, config)), app.Options{}).SignUp("ada").Publish("it works")
}

// behindDeletions serves a site where reader follows an author whose newest posts are all deleted.
func behindDeletions(t testing.TB, deleted int, options app.Options) (reader *testenv.Client, tap *cassandra.Tap) {
	config, tap := testenv.Keyspace(t), new(cassandra.Tap)
	tap.Attach(&config)
	opened := testenv.OpenCassandra(t, config)
	running := apptest.Serve(t, apptest.Alone(opened), options)
	ada, reader := running.SignUp("ada"), running.SignUp("bob")
	reader.Subscribe("ada", "bob")
	ada.Publish("first")
	reader.Publish("second")
	const atOnce = 500
	for range deleted / atOnce {
		testenv.Check(t, opened.DeleteNewPosts(t.Context(), "ada", atOnce))
	}
	tap.Drain()
	return reader, tap
}

// Cassandra fails a read that sees 100,000 tombstones.
const pastTheTombstoneLimit = 110_000

func TestFeedSurvivesMassDeletion(t *testing.T) {
	reader, tap := behindDeletions(t, pastTheTombstoneLimit, app.Options{})
	if got := reader.Get("/feed").Captions(); got != "second first" {
		t.Errorf("feed: %q", got)
	}
	if queries := len(tap.Drain()); queries > 50 {
		t.Errorf("the page took %d queries", queries)
	}
}

func BenchmarkFeedBehindMassDeletion(b *testing.B) {
	for name, cacheBytes := range map[string]int64{"plain": 0, "cached": apptest.CacheBytes} {
		b.Run(name, func(b *testing.B) {
			reader, tap := behindDeletions(b, pastTheTombstoneLimit, app.Options{CacheBytes: cacheBytes})
			reader.Get("/feed?images=links").Posts()
			tap.Drain()
			for b.Loop() {
				reader.Get("/feed?images=links").Posts()
			}
			b.ReportMetric(float64(len(tap.Drain()))/float64(b.N), "queries/op")
		})
	}
}
