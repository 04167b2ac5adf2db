package ratelimit

import (
	"context"
	_ "embed"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/platform/redisconn"
)

// RedisFamily starts the name of every log.
const RedisFamily = "limit"

//go:embed window.lua
var windowScript string

// serverClock gives all instances one clock.
const serverClock = "local clock = redis.call('TIME') local now = clock[1] * 1000000 + clock[2]\n"

// Redis is the Limiter that instances share. While Redis is down each counts for itself.
type Redis struct {
	conn     *redisconn.Conn
	script   radix.EvalScript
	fallback *Memory
	credits  credits

	// sending is held for a round trip. The requests that arrive meanwhile gather in next, and share one.
	sending sync.Mutex
	mu      sync.Mutex
	next    *batch
}

// mostInBatch keeps a script short, since Redis does nothing else while it runs.
const mostInBatch = 256

type batch struct {
	keys, values []string
	// answers is set before done is closed, unless Redis has failed.
	answers []int64
	done    chan struct{}
}

// NewRedis returns a limiter on conn.
func NewRedis(conn *redisconn.Conn) *Redis {
	return &Redis{conn: conn, script: radix.NewEvalScript(serverClock + windowScript), fallback: NewMemory()}
}

// Take implements Limiter.
func (r *Redis) Take(ctx context.Context, key string, rule Rule) Decision {
	decision, owed := r.credits.spend(key)
	if decision.Allowed {
		return decision
	}
	decision = r.decide(ctx, key, rule, true, owed)
	r.credits.grant(key, rule, decision, func(owed int) { r.decide(context.WithoutCancel(ctx), key, rule, false, owed) })
	return decision
}

// Check implements Limiter.
func (r *Redis) Check(ctx context.Context, key string, rule Rule) Decision {
	return r.decide(ctx, key, rule, false, 0)
}

// decide first counts the requests that are owed.
func (r *Redis) decide(ctx context.Context, key string, rule Rule, count bool, owed int) Decision {
	b, place := r.join(key, rule, count, owed)
	if place == 0 {
		r.send(ctx, b)
	}
	if <-b.done; b.answers == nil {
		for range owed {
			r.fallback.decide(key, rule, true)
		}
		return r.fallback.decide(key, rule, count)
	}
	answer := b.answers[3*place:]
	return Decision{Allowed: answer[0] == 1, Remaining: int(answer[1]), Wait: time.Duration(answer[2]) * time.Microsecond}
}

// join adds a request to the next batch, which the first to join must send.
func (r *Redis) join(key string, rule Rule, count bool, owed int) (_ *batch, place int) {
	counting := "0"
	if count {
		counting = "1"
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next == nil || len(r.next.keys) == mostInBatch {
		r.next = &batch{done: make(chan struct{})}
	}
	b := r.next
	b.keys = append(b.keys, r.conn.Key(RedisFamily+":"+key))
	b.values = append(b.values,
		strconv.Itoa(rule.Limit), strconv.FormatInt(rule.Window.Microseconds(), 10), strconv.FormatInt(rule.Gap.Microseconds(), 10), counting, strconv.Itoa(owed))
	return b, len(b.keys) - 1
}

func (r *Redis) send(ctx context.Context, b *batch) {
	defer close(b.done)
	r.sending.Lock()
	defer r.sending.Unlock()
	// Requests that are ready to run get to share this batch.
	runtime.Gosched()
	r.mu.Lock()
	if r.next == b {
		r.next = nil
	}
	r.mu.Unlock()
	var answers []int64
	if r.conn.Do(ctx, r.script.Cmd(&answers, b.keys, b.values...)) == nil {
		b.answers = answers
	}
}
