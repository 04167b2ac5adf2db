// Package redisconn is the one connection to Redis that notices, limits and
// idempotency keys share. Redis holds nothing precious, so its users carry on
// without it, and every key they make has a TTL.
package redisconn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mediocregopher/radix/v4"
	"github.com/mediocregopher/radix/v4/resp/resp3"
)

const timeout = time.Second

// errDown is returned at once, without trying, while Redis is known to be down.
var errDown = errors.New("redis is down")

// Conn is a connection that knows whether it is up. Commands from many goroutines are pipelined on it.
type Conn struct {
	server server
	prefix string
	log    *slog.Logger

	// link is nil until the next command connects. Only the holder of dialing sets it.
	link    atomic.Pointer[link]
	dialing chan struct{}
	epoch   atomic.Uint64

	health  health
	closed  atomic.Bool
	stop    context.CancelFunc
	probing sync.WaitGroup
}

type link struct{ radix.Conn }

// Open connects to rawURL, or keeps trying in the background. Sites with
// different keyspaces can share one Redis.
func Open(rawURL, keyspace string, log *slog.Logger) (*Conn, error) {
	server, err := parseURL(rawURL)
	if err != nil {
		return nil, fmt.Errorf("--redis takes a URL such as redis://localhost:6379: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &Conn{server: server, prefix: "img2web:" + keyspace + ":", log: log, dialing: make(chan struct{}, 1), stop: stop}
	c.health.pause = refusalPause
	if err := c.run(ctx, c.probe()); err != nil {
		if isRefusal(err) && !isFull(err) {
			c.Close()
			return nil, fmt.Errorf("redis refused the connection: %w", err)
		}
		c.markDown(err)
	}
	c.probing.Go(func() { c.keepProbing(ctx) })
	return c, nil
}

// Do runs a command or a pipeline, unless Redis is down: then no request waits for it.
func (c *Conn) Do(ctx context.Context, action radix.Action) error {
	if !c.IsUp() {
		return errDown
	}
	return c.Try(ctx, action)
}

// Try is Do for work that is worth an attempt even when Redis seems to be down.
func (c *Conn) Try(ctx context.Context, action radix.Action) error {
	// A caller that leaves says nothing about Redis.
	err := c.run(context.WithoutCancel(ctx), action)
	if err != nil {
		c.markDown(err)
	}
	return err
}

func (c *Conn) run(ctx context.Context, action radix.Action) error {
	deadline := time.Now().Add(timeout)
	current, err := c.connect(ctx, deadline)
	if err != nil {
		return err
	}
	// Closing the link ends the wait even where a context would not, in a write to a frozen server.
	late := time.AfterFunc(time.Until(deadline), func() { c.drop(current) })
	err = current.Do(ctx, action)
	if !late.Stop() && err != nil {
		return fmt.Errorf("no answer in %v: %w", timeout, err)
	}
	// After a failover this is a replica, and a new connection may reach the new primary.
	if code := errorCode(err); err != nil && code == "" || code == "READONLY" || code == "MASTERDOWN" {
		c.drop(current)
	}
	return err
}

func (c *Conn) connect(ctx context.Context, deadline time.Time) (*link, error) {
	if current := c.link.Load(); current != nil {
		return current, nil
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	select {
	case c.dialing <- struct{}{}:
		defer func() { <-c.dialing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if current := c.link.Load(); current != nil {
		return current, nil
	}
	if c.closed.Load() {
		return nil, net.ErrClosed
	}
	c.epoch.Add(1)
	conn, err := c.server.dial(ctx)
	if err != nil {
		return nil, err
	}
	current := &link{conn}
	c.link.Store(current)
	return current, nil
}

func (c *Conn) drop(broken *link) {
	if broken != nil && c.link.CompareAndSwap(broken, nil) {
		_ = broken.Close()
	}
}

// errorCode is the first word of an error that Redis sent, and empty for any other.
func errorCode(err error) string {
	reply, _ := errors.AsType[resp3.SimpleError](err)
	code, _, _ := strings.Cut(reply.S, " ")
	return code
}

// Epoch changes with each attempt to connect and each recovery, when Redis may have lost or refused data.
func (c *Conn) Epoch() uint64 { return c.epoch.Load() }

// Key puts name under the site's prefix.
func (c *Conn) Key(name string) string { return c.prefix + name }

// Close ends the connection.
func (c *Conn) Close() {
	c.stop()
	c.probing.Wait()
	c.closed.Store(true)
	c.dialing <- struct{}{}
	c.drop(c.link.Load())
	<-c.dialing
}
