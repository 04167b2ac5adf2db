package cassandra_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// describe lists a keyspace's columns, types and site row, apart from what is random.
func describe(t *testing.T, config cassandra.Config) (lines []string) {
	session := testenv.OpenCassandra(t, config).Session()
	for _, query := range []string{
		"SELECT JSON table_name, column_name, clustering_order, kind, position, type FROM system_schema.columns WHERE keyspace_name = '" + config.Keyspace + "'",
		"SELECT JSON table_name, default_time_to_live, gc_grace_seconds, compaction FROM system_schema.tables WHERE keyspace_name = '" + config.Keyspace + "'",
		"SELECT JSON type_name, field_names, field_types FROM system_schema.types WHERE keyspace_name = '" + config.Keyspace + "'",
		"SELECT JSON schema_version, oldest_to_serve FROM site",
	} {
		rows := session.Query(query).Iter()
		for line := ""; rows.Scan(&line); {
			lines = append(lines, line)
		}
		testenv.Check(t, rows.Close())
	}
	return lines
}

func TestMigrationInterruptedAtEachStepEndsAsAFreshSchema(t *testing.T) {
	fresh, old := describe(t, testenv.Keyspace(t)), testenv.UnusedKeyspace(t)
	first := string(testenv.ReadFile(t, testenv.Path("internal", "compat", "testdata", "v1", "cassandra.cql")))
	testenv.ChangeSchema(t, func() {
		testenv.Check(t, cassandra.Run(t.Context(), old, "", "CREATE KEYSPACE "+old.Keyspace+" WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}"))
		testenv.Check(t, cassandra.Run(t.Context(), old, old.Keyspace, strings.Split(strings.TrimSpace(first), ";\n")...))
		// Each run starts again from the top, and dies one statement later than the last.
		var runs []string
		statements := cassandra.UpgradeFrom(1)
		for done := range statements {
			runs = append(runs, statements[:done]...)
		}
		testenv.Check(t, cassandra.Run(t.Context(), old, old.Keyspace, runs...))
		if _, err := cassandra.Open(t.Context(), old); err == nil || !strings.Contains(err.Error(), "img2web migrate") {
			t.Errorf("an unfinished migration opens with %v", err)
		}
		_, err := cassandra.Migrate(t.Context(), old, 0)
		testenv.Check(t, err)
	})
	if diff := cmp.Diff(fresh, describe(t, old)); diff != "" {
		t.Errorf("(-fresh +migrated):\n%s", diff)
	}
}

func TestRemovalOutlastsAnEdgeWrittenByAClockThatIsAhead(t *testing.T) {
	opened, ahead := testenv.OpenCassandra(t, testenv.Keyspace(t)), time.Now().Add(time.Hour).UnixMicro()
	for _, table := range []string{"subscriptions", "followers"} {
		testenv.Check(t, opened.Session().Query("INSERT INTO "+table+" (login_from, login_to, written) VALUES ('bob', 'ada', ?) USING TIMESTAMP ?", ahead, ahead).Exec())
	}
	testenv.Check(t, opened.RemoveEdge(t.Context(), testenv.Subscription("bob", "ada")))
	for _, list := range []blog.List{blog.Subscription.From("bob"), blog.Subscription.To("ada")} {
		if count, err := opened.CountLogins(t.Context(), list); count != 0 || err != nil {
			t.Errorf("%+v has %d left (%v)", list, count, err)
		}
	}
}
