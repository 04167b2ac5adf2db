package ratelimit

import (
	"context"
	_ "embed"
	"strconv"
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
}

// NewRedis returns a limiter on conn.
func NewRedis(conn *redisconn.Conn) *Redis {
	return &Redis{conn: conn, script: radix.NewEvalScript(serverClock + windowScript), fallback: NewMemory()}
}

// Take implements Limiter.
func (r *Redis) Take(ctx context.Context, key string, rule Rule) Decision {
	return r.decide(ctx, key, rule, true)
}

// Check implements Limiter.
func (r *Redis) Check(ctx context.Context, key string, rule Rule) Decision {
	return r.decide(ctx, key, rule, false)
}

func (r *Redis) decide(ctx context.Context, key string, rule Rule, count bool) Decision {
	values := []string{
		strconv.Itoa(rule.Limit),
		strconv.FormatInt(rule.Window.Microseconds(), 10),
		strconv.FormatInt(rule.Gap.Microseconds(), 10),
		"0",
		strconv.FormatInt(rule.Window.Milliseconds()+1, 10),
	}
	if count {
		values[3] = "1"
	}
	var answer []int64
	err := r.conn.Do(ctx, r.script.Cmd(&answer, []string{r.conn.Key(RedisFamily + ":" + key)}, values...))
	if err != nil {
		return r.fallback.decide(key, rule, count)
	}
	return Decision{Allowed: answer[0] == 1, Remaining: int(answer[1]), Wait: time.Duration(answer[2]) * time.Microsecond}
}
