package ratelimit

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// memoryBytes bounds the logs, however many addresses a flood comes from.
const memoryBytes = 32 << 20

// Memory is the Limiter of one instance.
type Memory struct {
	// An otter.Cache, behind an interface so that importers do not compile it again.
	logs interface {
		Compute(key string, remap func(requestLog, bool) (requestLog, otter.ComputeOp)) (requestLog, bool)
	}
	now func() time.Time
}

type requestLog struct {
	times  []int64 // microseconds, oldest first
	window time.Duration
}

// NewMemory returns a limiter that has counted nothing.
func NewMemory() *Memory {
	// The monotonic clock, so that setting the time frees or locks out nobody.
	start := time.Now()
	return &Memory{
		now: func() time.Time { return start.Add(time.Since(start)) },
		logs: otter.Must(&otter.Options[string, requestLog]{
			MaximumWeight:    memoryBytes,
			Weigher:          func(key string, log requestLog) uint32 { return uint32(200 + len(key) + 8*cap(log.times)) },
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, requestLog]) time.Duration { return e.Value.window }),
		}),
	}
}

// Take implements Limiter.
func (m *Memory) Take(_ context.Context, key string, rule Rule) Decision {
	return m.decide(key, rule, true)
}

// Check implements Limiter.
func (m *Memory) Check(_ context.Context, key string, rule Rule) Decision {
	return m.decide(key, rule, false)
}

// decide is the twin of window.lua.
func (m *Memory) decide(key string, rule Rule, count bool) (decision Decision) {
	m.logs.Compute(key, func(log requestLog, _ bool) (requestLog, otter.ComputeOp) {
		now, window, times := m.now().UnixMicro(), rule.Window.Microseconds(), log.times
		for len(times) > 0 && times[0] <= now-window {
			times = times[1:]
		}
		var wait int64
		if len(times) >= rule.Limit {
			wait = times[len(times)-rule.Limit] + window - now
		}
		if len(times) > 0 && rule.Gap > 0 {
			wait = max(wait, times[len(times)-1]+rule.Gap.Microseconds()-now)
		}
		if wait > 0 {
			decision = Decision{Remaining: max(0, rule.Limit-len(times)), Wait: time.Duration(wait) * time.Microsecond}
			return log, otter.CancelOp
		}
		times = append(times, now)
		decision = Decision{Allowed: true, Remaining: rule.Limit - len(times), Wait: time.Duration(times[0]+window-now) * time.Microsecond}
		if !count {
			return log, otter.CancelOp
		}
		return requestLog{times: times, window: rule.Window}, otter.WriteOp
	})
	return decision
}
