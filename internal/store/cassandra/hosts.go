package cassandra

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
)

const (
	// speculationDelay is how long a statement waits for one node before it also
	// goes to another. Without this a frozen node stalls its share of statements.
	speculationDelay = 200 * time.Millisecond
	// suspicion is how long a node that failed a statement, or was slow, is asked last.
	suspicion = 5 * time.Second
)

// hostPolicy chooses nodes, and when to speculate. The driver takes whichever
// attempt ends first, so a speculative one that found no node left would fail
// any statement that is merely slow. Hence a lone node gets no speculation, and
// every statement may go round the nodes twice.
//
// The driver counts a node as up while it is frozen, or cut off from its peers.
// So the policy keeps its own list of suspects.
type hostPolicy struct {
	gocql.HostSelectionPolicy
	// nearby chooses without regard to a statement's partition.
	nearby gocql.HostSelectionPolicy
	// routed has the texts of the statements whose partition key the driver has looked up.
	routed  sync.Map
	several atomic.Bool

	mu        sync.Mutex
	up        map[string]bool
	suspected map[string]time.Time
}

func newHostPolicy(config Config) *hostPolicy {
	nearby := gocql.RoundRobinHostPolicy()
	if config.Datacenter != "" {
		nearby = gocql.DCAwareRoundRobinPolicy(config.Datacenter)
	}
	return &hostPolicy{
		HostSelectionPolicy: newReplicaPolicy(config, nearby),
		nearby:              nearby,
		up:                  map[string]bool{},
		suspected:           map[string]time.Time{},
	}
}

func (p *hostPolicy) Pick(statement gocql.ExecutableQuery) gocql.NextHost {
	var hosts []gocql.SelectedHost
	next := p.candidates(statement)
	for host := next(); host != nil; host = next() {
		hosts = append(hosts, host)
	}
	p.putSuspectsLast(hosts)
	asked := 0
	return func() gocql.SelectedHost {
		if asked == 2*len(hosts) {
			return nil
		}
		if asked > 0 {
			// The driver wants another node only if the last one failed or is slow.
			p.suspect(hosts[(asked-1)%len(hosts)].Info())
		}
		asked++
		return hosts[(asked-1)%len(hosts)]
	}
}

// candidates prefers a statement's replicas. To find them the first time, the driver
// asks any one node and waits for it, which is not worth doing while one is suspected.
func (p *hostPolicy) candidates(statement gocql.ExecutableQuery) gocql.NextHost {
	var text string
	switch statement := statement.(type) {
	case *gocql.Query:
		text = statement.Statement()
	case *gocql.Batch:
		text = statement.Entries[0].Stmt
	}
	if _, routed := p.routed.Load(text); !routed {
		if !p.several.Load() || p.hasSuspects() {
			return p.nearby.Pick(statement)
		}
		if _, err := statement.GetRoutingKey(); err != nil {
			return p.nearby.Pick(statement)
		}
		p.routed.Store(text, true)
	}
	return p.HostSelectionPolicy.Pick(statement)
}

func (p *hostPolicy) suspect(host *gocql.HostInfo) {
	if host == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.suspected[host.HostID()] = time.Now()
}

func (p *hostPolicy) hasSuspects() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for host, since := range p.suspected {
		if time.Since(since) > suspicion {
			delete(p.suspected, host)
		}
	}
	return len(p.suspected) > 0
}

// putSuspectsLast ends the list with the node that failed most recently.
func (p *hostPolicy) putSuspectsLast(hosts []gocql.SelectedHost) {
	if !p.hasSuspects() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	slices.SortStableFunc(hosts, func(a, b gocql.SelectedHost) int {
		return p.suspected[a.Info().HostID()].Compare(p.suspected[b.Info().HostID()])
	})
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
