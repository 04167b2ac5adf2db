package cassandra

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"

	schema "github.com/img2web/img2web/cassandra"
	"github.com/img2web/img2web/internal/store"
)

const (
	defaultReplicas = 3
	schemaTimeout   = time.Minute
)

// Migrate brings the keyspace up to store.Version and returns its replication
// settings. A new keyspace gets the given number of replicas in each
// datacenter, or for 0 the lesser of 3 and the datacenter's nodes. Cassandra
// cannot take concurrent schema changes: run one Migrate at a time. One that
// is interrupted carries on if run again.
func Migrate(ctx context.Context, config Config, replicas int) (replication map[string]string, err error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	err = config.withSchemaSession(ctx, "", func(session gocqlx.Session) error {
		read := session.ContextQuery(ctx, "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?", nil).Bind(config.Keyspace)
		if err := read.Scan(&replication); !errors.Is(err, gocql.ErrNotFound) {
			return err
		}
		if err := createKeyspace(ctx, session, config, replicas); err != nil {
			return err
		}
		return read.Scan(&replication)
	})
	if err != nil {
		return nil, err
	}
	return replication, config.withSchemaSession(ctx, config.Keyspace, func(session gocqlx.Session) error {
		version, err := siteNumber(ctx, session, config.Keyspace, "schema_version")
		if err != nil {
			return err
		}
		if version > 0 && version < store.Version {
			if err := checkNobodyRuns(ctx, session); err != nil {
				return err
			}
		}
		for _, statement := range upgradeFrom(version) {
			if err := changeSchema(ctx, session, statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// ErrInUse refuses an upgrade beside an instance of an earlier release.
var ErrInUse = errors.New("an instance of an earlier release is running, and would show everyone the posts that are meant for a few; stop them all, and try again")

// checkNobodyRuns watches every scope of the roll for a few beats, since a row outlasts a process that was killed.
func checkNobodyRuns(ctx context.Context, session gocqlx.Session) error {
	const fewBeats = 4 * time.Second
	read := func() (beats []int64, err error) {
		err = session.ContextQuery(ctx, "SELECT beat FROM roll", nil).RetryPolicy(retry).Select(&beats)
		if isInvalid(err) {
			return nil, nil // Schema version 1 has no roll.
		}
		return beats, err
	}
	before, err := read()
	if err != nil {
		return err
	}
	for began := time.Now(); len(before) > 0 && time.Since(began) < fewBeats; time.Sleep(fewBeats / 8) {
		beats, err := read()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(beats, func(beat int64) bool { return !slices.Contains(before, beat) }) {
			return ErrInUse
		}
	}
	return nil
}

// isInvalid reports whether a query named a keyspace, a table or a column that is not there.
func isInvalid(err error) bool {
	refusal, refused := errors.AsType[gocql.RequestError](err)
	return refused && refusal.Code() == gocql.ErrCodeInvalid
}

// upgradeFrom returns the statements that a keyspace at version lacks. The last records the new version.
func upgradeFrom(version int) []string {
	if version >= store.Version {
		return nil
	}
	whole := tableStatements()
	statements, recordSite := slices.Clone(whole[:len(whole)-1]), whole[len(whole)-1]
	// A keyspace of no version may have been half made by an older release, so it takes every step.
	for _, step := range steps {
		if step.version > version {
			statements = append(statements, step.statements...)
		}
	}
	if version > 0 {
		recordSite = fmt.Sprintf("UPDATE site SET schema_version = %d, oldest_to_serve = %d WHERE name = 'site' IF EXISTS", store.Version, store.OldestToServe)
	}
	return append(statements, recordSite)
}

// checkVersion refuses a keyspace that is too old for this release, or too new.
func checkVersion(ctx context.Context, session gocqlx.Session, keyspace string) error {
	version, err := siteNumber(ctx, session, keyspace, "schema_version")
	if err != nil {
		return err
	}
	if version < store.Version {
		return fmt.Errorf("keyspace %s is at schema version %d, not %d: run `img2web migrate` with the same Cassandra flags, or serve with --migrate",
			keyspace, version, store.Version)
	}
	oldest, err := siteNumber(ctx, session, keyspace, "oldest_to_serve")
	if err == nil {
		err = store.CheckMayServe(oldest)
	}
	if err != nil {
		return fmt.Errorf("keyspace %s: %w", keyspace, err)
	}
	return nil
}

func (c Config) withSchemaSession(ctx context.Context, keyspace string, use func(gocqlx.Session) error) error {
	cluster := c.cluster(keyspace, newHostPolicy(c))
	cluster.Timeout = schemaTimeout
	session, err := connect(ctx, cluster)
	if err != nil {
		return err
	}
	defer disconnect(session)
	if err := c.checkReplicas(ctx, session); err != nil {
		return err
	}
	return use(session)
}

func createKeyspace(ctx context.Context, session gocqlx.Session, config Config, replicas int) error {
	nodes, err := nodesByDatacenter(ctx, session)
	if err != nil {
		return err
	}
	settings, joined := []string{"'class': 'NetworkTopologyStrategy'"}, 0
	for datacenter, count := range nodes {
		joined += count
		factor := replicas
		if factor == 0 {
			factor = min(defaultReplicas, count)
		}
		if factor < 1 || factor > count {
			return fmt.Errorf("the replication factor must be from 1 to %d, the number of nodes in %s", count, datacenter)
		}
		settings = append(settings, fmt.Sprintf("'%s': %d", strings.ReplaceAll(datacenter, "'", "''"), factor))
	}
	// A cluster that is still forming would get too few replicas, for good.
	if replicas == 0 && joined < min(defaultReplicas, len(config.Hosts)) {
		return fmt.Errorf("%d nodes are named, but the cluster has %d so far; wait for the rest to join, or give --replication-factor", len(config.Hosts), joined)
	}
	return changeSchema(ctx, session,
		fmt.Sprintf("CREATE KEYSPACE IF NOT EXISTS %q WITH replication = {%s}", config.Keyspace, strings.Join(settings, ", ")))
}

// nodesByDatacenter counts the peers that one node lists, up or down, and that node.
func nodesByDatacenter(ctx context.Context, session gocqlx.Session) (map[string]int, error) {
	nodes := map[string]int{}
	peers := session.Session.Query("SELECT data_center FROM system.peers").WithContext(ctx).Iter()
	for datacenter := ""; peers.Scan(&datacenter); {
		if datacenter != "" { // A peer that is joining, or has left, may have only part of a row.
			nodes[datacenter]++
		}
	}
	if err := peers.Close(); err != nil {
		return nil, fmt.Errorf("count the nodes: %w", err)
	}
	nodes[peers.Host().DataCenter()]++
	return nodes, nil
}

func changeSchema(ctx context.Context, session gocqlx.Session, statement string) error {
	if err := session.ContextQuery(ctx, statement, nil).Exec(); err != nil {
		return fmt.Errorf("%.50s: %w", statement, err)
	}
	// The driver waits too, but only logs a timeout.
	return session.AwaitSchemaAgreement(ctx)
}

var comment = regexp.MustCompile(`--.*`)

// tableStatements returns the statements of schema.cql that follow its USE.
func tableStatements() []string {
	var statements []string
	for statement := range strings.SplitSeq(comment.ReplaceAllString(schema.Schema, ""), ";") {
		switch statement = strings.TrimSpace(statement); {
		case strings.HasPrefix(statement, "USE "):
			statements = nil
		case statement != "":
			statements = append(statements, statement)
		}
	}
	return statements
}

// siteNumber reads a column of the site's row. It returns 0 for a keyspace that is missing or half made.
func siteNumber(ctx context.Context, session gocqlx.Session, keyspace, column string) (number int, err error) {
	err = session.ContextQuery(ctx, fmt.Sprintf("SELECT %s FROM %q.site WHERE name = 'site'", column, keyspace), nil).
		RetryPolicy(retry).Scan(&number)
	if errors.Is(err, gocql.ErrNotFound) || isInvalid(err) {
		return 0, nil
	}
	return number, err
}
