package cassandra

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/gocql/gocql"
)

// replicaPolicy is the driver's token-aware policy, made safe. That one panics
// when it maps a keyspace whose replicas are in datacenters that it does not
// see, which any ALTER KEYSPACE can bring about. The panic may leave its lock
// held, so from then on only nearby is used.
type replicaPolicy struct {
	gocql.HostSelectionPolicy
	nearby   gocql.HostSelectionPolicy
	keyspace string
	log      *slog.Logger

	mapping sync.Mutex
	failed  atomic.Bool
}

func newReplicaPolicy(config Config, nearby gocql.HostSelectionPolicy) *replicaPolicy {
	return &replicaPolicy{
		HostSelectionPolicy: gocql.TokenAwareHostPolicy(nearby, gocql.ShuffleReplicas()),
		nearby:              nearby,
		keyspace:            config.Keyspace,
		log:                 config.Log,
	}
}

func (p *replicaPolicy) Pick(statement gocql.ExecutableQuery) gocql.NextHost {
	if p.failed.Load() {
		return p.nearby.Pick(statement)
	}
	return p.HostSelectionPolicy.Pick(statement)
}

// KeyspaceChanged ignores the cluster's other keyspaces, which may well live elsewhere.
func (p *replicaPolicy) KeyspaceChanged(event gocql.KeyspaceUpdateEvent) {
	if event.Keyspace == p.keyspace {
		p.remap(func() { p.HostSelectionPolicy.KeyspaceChanged(event) })
	}
}

func (p *replicaPolicy) SetPartitioner(name string) {
	p.remap(func() { p.HostSelectionPolicy.SetPartitioner(name) })
}

func (p *replicaPolicy) AddHost(host *gocql.HostInfo) {
	p.remap(func() { p.HostSelectionPolicy.AddHost(host) })
	p.nearby.AddHost(host)
}

func (p *replicaPolicy) RemoveHost(host *gocql.HostInfo) {
	p.remap(func() { p.HostSelectionPolicy.RemoveHost(host) })
	p.nearby.RemoveHost(host)
}

// remap makes a call in which the driver works out the replicas again.
func (p *replicaPolicy) remap(call func()) {
	p.mapping.Lock()
	defer p.mapping.Unlock()
	if p.failed.Load() {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			p.failed.Store(true)
			p.log.Error("the keyspace has no replicas in a datacenter that this process uses; queries may fail until it has, and go to any node until a restart",
				"keyspace", p.keyspace, "error", cause)
		}
	}()
	call()
}
