// Package redisconn is the one connection to Redis that notices, limits,
// idempotency keys and counters share. Redis holds nothing precious, so its
// users carry on without it, and every key they make has a TTL.
package redisconn

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/rueidis"
)

const (
	timeout       = time.Second
	probeInterval = 100 * time.Millisecond
	bufferBytes   = 64 << 10
)

// errDown is returned at once, without trying, while Redis is known to be unreachable.
var errDown = errors.New("redis is unreachable")

// Conn is a connection that knows whether it is up.
type Conn struct {
	client rueidis.Client
	prefix string
	log    *slog.Logger

	down    atomic.Bool
	dials   atomic.Uint64
	stop    context.CancelFunc
	probing sync.WaitGroup
}

// Open connects to rawURL, or keeps trying in the background. Sites with
// different keyspaces can share one Redis.
func Open(rawURL, keyspace string, log *slog.Logger) (*Conn, error) {
	options, err := rueidis.ParseURL(rawURL)
	if err != nil {
		if malformed, ok := errors.AsType[*url.Error](err); ok {
			err = malformed.Err // The whole error would repeat the password.
		}
		return nil, fmt.Errorf("--redis takes a URL such as redis://localhost:6379: %w", err)
	}
	c := &Conn{prefix: "img2web:" + keyspace + ":", log: log}
	options.ForceSingleClient = true
	options.DisableCache = true
	options.DisableRetry = true
	options.AlwaysPipelining = true
	options.PipelineMultiplex = -1 // one connection
	options.ReadBufferEachConn, options.WriteBufferEachConn = bufferBytes, bufferBytes
	options.Dialer.Timeout = timeout
	options.ConnWriteTimeout = 2 * timeout
	options.DialCtxFn = c.dial
	if c.client, err = rueidis.NewClient(options); c.client == nil {
		return nil, err
	}
	if _, refused := rueidis.IsRedisErr(err); refused {
		c.client.Close()
		return nil, fmt.Errorf("redis refused the connection: %w", err)
	}
	c.note(err)
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	c.probing.Go(func() { c.probe(ctx) })
	return c, nil
}

func (c *Conn) dial(ctx context.Context, address string, dialer *net.Dialer, secure *tls.Config) (net.Conn, error) {
	c.dials.Add(1)
	if secure != nil {
		return (&tls.Dialer{NetDialer: dialer, Config: secure}).DialContext(ctx, "tcp", address)
	}
	return dialer.DialContext(ctx, "tcp", address)
}

func (c *Conn) probe(ctx context.Context) {
	for ticks := time.Tick(probeInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if c.down.Load() {
				c.Try(ctx, func(ctx context.Context, client rueidis.Client) error { //nolint:errcheck,gosec // Try records the outcome.
					return client.Do(ctx, client.B().Ping().Build()).Error()
				})
			}
		}
	}
}

// Use calls use with a deadline, unless Redis is down: then no request waits for it.
func (c *Conn) Use(ctx context.Context, use func(context.Context, rueidis.Client) error) error {
	if c.down.Load() {
		return errDown
	}
	return c.Try(ctx, use)
}

// Try is Use for work that is worth an attempt even when Redis seems to be down.
func (c *Conn) Try(ctx context.Context, use func(context.Context, rueidis.Client) error) error {
	// A caller that leaves says nothing about Redis.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	err := use(ctx, c.client)
	c.note(err)
	return err
}

func (c *Conn) note(err error) {
	failed := err != nil && !rueidis.IsRedisNil(err)
	if c.down.Load() == failed || c.down.Swap(failed) == failed {
		return
	}
	if failed {
		c.log.Warn("redis failed; caches are off and limits are per instance until it is back", "error", err)
	} else {
		c.log.Info("redis is back")
	}
}

// IsUp reports whether the last use succeeded.
func (c *Conn) IsUp() bool { return !c.down.Load() }

// Dials counts attempts to connect. When it changes, Redis may have lost data.
func (c *Conn) Dials() uint64 { return c.dials.Load() }

// Key puts name under the site's prefix.
func (c *Conn) Key(name string) string { return c.prefix + name }

// Close ends the connection.
func (c *Conn) Close() {
	c.stop()
	c.probing.Wait()
	c.client.Close()
}
