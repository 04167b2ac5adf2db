// Package cassandra is the store on Apache Cassandra, and the only package that
// talks to its driver.
package cassandra

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2"
)

// Config says how to reach a cluster.
type Config struct {
	Hosts          []string
	Keyspace       string
	User, Password string
	TLS            bool
	// CAFile is a PEM file of trusted authorities, and implies TLS.
	CAFile     string
	Datacenter string
	// Local asks for LOCAL_QUORUM instead of QUORUM, and needs Datacenter.
	Local bool
	// OnQuery, if set, is called for each statement sent.
	OnQuery func(context.Context)
	Log     *slog.Logger

	// adjust lets tests observe the driver.
	adjust func(*gocql.ClusterConfig)
}

const (
	// attemptTimeout is how long one node may take; statementTimeout covers retries too.
	attemptTimeout   = 3 * time.Second
	statementTimeout = 5 * time.Second
	// transactionTimeout is longer, since a transaction waits out a silent node before it tries another.
	transactionTimeout = 10 * time.Second
	connectTimeout     = 20 * time.Second
	closeTimeout       = 3 * time.Second
)

// Without retries a killed node fails the statements in flight on it.
var retry = &gocql.SimpleRetryPolicy{NumRetries: 2}

// The keyspace is the one name that has to be spliced into CQL.
var validKeyspace = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

func (c Config) check() error {
	if !validKeyspace.MatchString(c.Keyspace) {
		return fmt.Errorf("keyspace %q must be a lower-case letter followed by up to 47 letters, digits or _", c.Keyspace)
	}
	if c.Local && c.Datacenter == "" {
		return errors.New("LOCAL_QUORUM needs --cassandra-datacenter, or the local datacenter would vary by query")
	}
	return nil
}

func (c Config) cluster(keyspace string, hosts *hostPolicy) *gocql.ClusterConfig {
	cluster := gocql.NewCluster(c.Hosts...)
	cluster.Keyspace = keyspace
	cluster.ProtoVersion = 4
	cluster.Consistency = gocql.Quorum
	if c.Local {
		cluster.Consistency = gocql.LocalQuorum
	}
	// A login must be unique across datacenters, so never LOCAL_SERIAL.
	cluster.SerialConsistency = gocql.Serial
	cluster.Timeout = attemptTimeout
	cluster.ConnectTimeout = attemptTimeout
	cluster.ReconnectInterval = time.Second
	cluster.ReconnectionPolicy = &gocql.ConstantReconnectionPolicy{MaxRetries: 1}
	// A node that is cut off from its peers reports them all as down, and the driver would leave them for it.
	cluster.Events.DisableNodeStatusEvents = true
	cluster.WriteCoalesceWaitTime = 0
	cluster.PageSize = 0 // Every list has a LIMIT.
	cluster.Logger = slog.NewLogLogger(c.Log.Handler(), slog.LevelDebug)
	cluster.PoolConfig.HostSelectionPolicy = hosts
	if c.Local {
		cluster.HostFilter = &datacenterFilter{name: c.Datacenter}
	}
	if c.User != "" {
		cluster.Authenticator = gocql.PasswordAuthenticator{Username: c.User, Password: c.Password}
	}
	if c.TLS || c.CAFile != "" {
		cluster.SslOpts = &gocql.SslOptions{
			Config:                 &tls.Config{MinVersion: tls.VersionTLS12},
			CaPath:                 c.CAFile,
			EnableHostVerification: true,
		}
	}
	if c.adjust != nil {
		c.adjust(cluster)
	}
	return cluster
}

// connect gives the driver a deadline, since a failing CreateSession can hang.
func connect(ctx context.Context, cluster *gocql.ClusterConfig) (gocqlx.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	type outcome struct {
		session gocqlx.Session
		err     error
	}
	connected := make(chan outcome)
	go func() {
		session, err := gocqlx.WrapSession(cluster.CreateSession())
		select {
		case connected <- outcome{session, err}:
		case <-ctx.Done():
			if err == nil {
				session.Close()
			}
		}
	}()
	var result outcome
	select {
	case result = <-connected:
	case <-ctx.Done():
		result.err = ctx.Err()
	}
	if result.err == nil {
		return result.session, nil
	}
	err := fmt.Errorf("cannot reach Cassandra at %s: %w", strings.Join(cluster.Hosts, ", "), result.err)
	if filter, ok := cluster.HostFilter.(*datacenterFilter); ok {
		err = filter.explain(err)
	}
	return result.session, err
}

// disconnect gives up after a while, since Session.Close can hang.
func disconnect(session gocqlx.Session) {
	closed := make(chan struct{})
	go func() {
		session.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
}
