package cassandra

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
)

// speculationDelay is how long a statement waits for one node before it also
// goes to another. Without this a frozen node stalls its share of statements.
const speculationDelay = 200 * time.Millisecond

// hostPolicy chooses nodes, and when to speculate. The driver takes whichever
// attempt ends first, so a speculative one that found no node left would fail
// any statement that is merely slow. Hence a lone node gets no speculation, and
// every statement may go round the nodes twice.
type hostPolicy struct {
	gocql.HostSelectionPolicy

	mu      sync.Mutex
	up      map[string]bool
	several atomic.Bool
}

func newHostPolicy(datacenter string) *hostPolicy {
	nearby := gocql.RoundRobinHostPolicy()
	if datacenter != "" {
		nearby = gocql.DCAwareRoundRobinPolicy(datacenter)
	}
	return &hostPolicy{HostSelectionPolicy: gocql.TokenAwareHostPolicy(nearby, gocql.ShuffleReplicas()), up: map[string]bool{}}
}

func (p *hostPolicy) Pick(statement gocql.ExecutableQuery) gocql.NextHost {
	next, again := p.HostSelectionPolicy.Pick(statement), true
	return func() gocql.SelectedHost {
		host := next()
		if host == nil && again {
			next, again = p.HostSelectionPolicy.Pick(statement), false
			return next()
		}
		return host
	}
}

// Attempts and Delay make it a gocql.SpeculativeExecutionPolicy.
func (p *hostPolicy) Attempts() int {
	if p.several.Load() {
		return 1
	}
	return 0
}

func (*hostPolicy) Delay() time.Duration { return speculationDelay }

func (p *hostPolicy) AddHost(host *gocql.HostInfo) {
	p.HostSelectionPolicy.AddHost(host)
	p.note(host, true)
}

func (p *hostPolicy) HostUp(host *gocql.HostInfo) {
	p.HostSelectionPolicy.HostUp(host)
	p.note(host, true)
}

func (p *hostPolicy) HostDown(host *gocql.HostInfo) {
	p.HostSelectionPolicy.HostDown(host)
	p.note(host, false)
}

func (p *hostPolicy) RemoveHost(host *gocql.HostInfo) {
	p.HostSelectionPolicy.RemoveHost(host)
	p.note(host, false)
}

func (p *hostPolicy) note(host *gocql.HostInfo, up bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if up {
		p.up[host.ConnectAddressAndPort()] = true
	} else {
		delete(p.up, host.ConnectAddressAndPort())
	}
	p.several.Store(len(p.up) > 1)
}
