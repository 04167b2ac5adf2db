package redisconn

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mediocregopher/radix/v4"
)

const (
	// Redis is probed at every tick while it is down, and at every tenth while it is up.
	probeTick = 100 * time.Millisecond
	// refusalPause is how long Redis counts as down after it last refused a command.
	// A full one takes a write whenever a key expires, and would otherwise come and go.
	refusalPause = 30 * time.Second
)

// passingCodes are Redis's answers in states that the probe sees the end of.
var passingCodes = []string{"READONLY", "MASTERDOWN", "LOADING", "BUSY", "MISCONF", "NOREPLICAS"}

// The probe changes nothing. A replica or a full server refuses it, where either would answer a PING.
func (c *Conn) probe() radix.Action { return radix.Cmd(nil, "SET", c.Key("probe"), "", "XX") }

// health is whether Redis is up. Any failure takes it down, and only the
// probe brings it back, since a server that refuses writes still answers reads.
type health struct {
	down atomic.Bool

	mu        sync.Mutex
	pause     time.Duration
	refusedAt time.Time
	// wasFull is set once the log has named that as the cause of this outage.
	wasFull bool
}

// isRefusal reports whether Redis answered with an error that a second try would meet again.
func isRefusal(err error) bool {
	code := errorCode(err)
	return code != "" && !slices.Contains(passingCodes, code)
}

func isFull(err error) bool { return errorCode(err) == "OOM" }

// IsUp reports whether Redis is in use.
func (c *Conn) IsUp() bool { return !c.health.down.Load() }

func (c *Conn) keepProbing(ctx context.Context) {
	for ticks, n := time.Tick(probeTick), 1; ; n++ {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if c.IsUp() && n%10 != 0 {
			continue
		}
		if c.Try(ctx, c.probe()) == nil {
			c.markUp()
		}
	}
}

func (c *Conn) markDown(err error) {
	h := &c.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if isRefusal(err) {
		h.refusedAt = time.Now()
	}
	wasDown := h.down.Swap(true)
	switch {
	case isFull(err) && !h.wasFull:
		h.wasFull = true
		c.log.Warn("redis is full; caches are off and limits are per instance until it has room, so raise its maxmemory or let it evict keys", "error", err)
	case !wasDown:
		c.log.Warn("redis failed; caches are off and limits are per instance until it is back", "error", err)
	}
}

func (c *Conn) markUp() {
	h := &c.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.IsUp() || time.Since(h.refusedAt) < h.pause {
		return
	}
	c.epoch.Add(1)
	h.wasFull = false
	h.down.Store(false)
	c.log.Info("redis is back")
}
