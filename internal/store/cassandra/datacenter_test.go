package cassandra_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// wantRefused checks both ways in, one of which every command takes.
func wantRefused(t *testing.T, config cassandra.Config, want string) {
	t.Helper()
	_, openErr := cassandra.Open(t.Context(), config)
	_, migrateErr := cassandra.Migrate(t.Context(), config, 0)
	for _, err := range []error{openErr, migrateErr} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMistypedDatacenterIsExplained(t *testing.T) {
	config := testenv.UnusedKeyspace(t)
	config.Local, config.Datacenter = true, "Datacenter1"
	wantRefused(t, config, `--cassandra-datacenter is "Datacenter1", but the nodes that answered are in "datacenter1"`)
}

// One cluster serves every case, since it takes a while to start.
func TestADatacenterWithoutReplicas(t *testing.T) {
	t.Parallel()
	anywhere := testenv.StartCluster(t, 2, "DATACENTERS=1", "THROWAWAY=1").Config
	local := anywhere
	local.Local, local.Datacenter = true, "dc2"
	replicate := func(verb, keyspace, replicas string) {
		statement := fmt.Sprintf("%s KEYSPACE %s WITH replication = {'class': 'NetworkTopologyStrategy', %s}", verb, keyspace, replicas)
		testenv.Check(t, cassandra.Run(t.Context(), anywhere, "", statement))
	}

	t.Run("is explained at the start", func(t *testing.T) {
		replicate("CREATE", "elsewhere", "'dc1': 1")
		config := local
		config.Keyspace = "elsewhere"
		wantRefused(t, config, `keyspace elsewhere has no replicas in datacenter "dc2"`)
	})

	_, err := cassandra.Migrate(t.Context(), local, 0)
	testenv.Check(t, err)
	running := testenv.OpenCassandra(t, local)
	answers := func() bool {
		_, err := running.Users(t.Context(), "", 1)
		return err == nil
	}

	t.Run("for another keyspace does no harm", func(t *testing.T) {
		replicate("CREATE", "another", "'dc1': 1")
		running.TellOfKeyspace("another")
		if !answers() || !running.KnowsReplicas() {
			t.Errorf("it answers: %v, and routes to replicas: %v", answers(), running.KnowsReplicas())
		}
	})

	t.Run("fails a running server's queries until it has replicas again", func(t *testing.T) {
		replicate("ALTER", local.Keyspace, "'dc1': 1, 'dc2': 0")
		testenv.Eventually(t, "the driver to hear of it", func() bool { return !running.KnowsReplicas() })
		if answers() {
			t.Error("it answers without replicas")
		}
		replicate("ALTER", local.Keyspace, "'dc1': 1, 'dc2': 1")
		testenv.Eventually(t, "answers", answers)
	})
}
