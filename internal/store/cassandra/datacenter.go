package cassandra

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"
)

// datacenterFilter keeps the driver to the nodes of one datacenter.
type datacenterFilter struct {
	name string
	// These say why the driver found no node: whether it met any here, and the last other datacenter.
	found atomic.Bool
	other atomic.Pointer[string]
}

// Accept implements gocql.HostFilter.
func (f *datacenterFilter) Accept(host *gocql.HostInfo) bool {
	switch datacenter := host.DataCenter(); datacenter {
	case "": // A contact point's is unknown until it has been asked.
	case f.name:
		f.found.Store(true)
	default:
		f.other.Store(&datacenter)
		return false
	}
	return true
}

// explain replaces a failure to connect that the filter caused.
func (f *datacenterFilter) explain(err error) error {
	other := f.other.Load()
	if other == nil || f.found.Load() {
		return err
	}
	return fmt.Errorf("--cassandra-datacenter is %q, but the nodes that answered are in %q; under LOCAL_QUORUM, --cassandra must name a node of that datacenter", f.name, *other)
}

// checkReplicas refuses LOCAL_QUORUM where no statement could succeed. A keyspace that has yet to be made passes.
func (c Config) checkReplicas(ctx context.Context, session gocqlx.Session) error {
	if !c.Local {
		return nil
	}
	var replication map[string]string
	err := session.ContextQuery(ctx, "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?", nil).
		Bind(c.Keyspace).RetryPolicy(retry).Scan(&replication)
	if errors.Is(err, gocql.ErrNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the replication of keyspace %s: %w", c.Keyspace, err)
	}
	replicas := replication[c.Datacenter]
	if strings.HasSuffix(replication["class"], "NetworkTopologyStrategy") && (replicas == "" || replicas == "0") {
		return fmt.Errorf("keyspace %s has no replicas in datacenter %q, so LOCAL_QUORUM cannot be met there; "+
			"add some with ALTER KEYSPACE and `nodetool rebuild`, or use --consistency quorum", c.Keyspace, c.Datacenter)
	}
	return nil
}
