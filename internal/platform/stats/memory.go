package stats

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Memory is the Counter of one instance.
type Memory struct {
	now func() time.Time

	mu       sync.Mutex
	allTime  map[string]Totals
	buckets  map[bucket]Totals
	prunedAt time.Time
}

// NewMemory returns a Counter at zero.
func NewMemory(now func() time.Time) *Memory {
	return &Memory{now: now, allTime: map[string]Totals{}, buckets: map[bucket]Totals{}}
}

// Count implements Counter.
func (m *Memory) Count(media string, bytes int) {
	now, post := m.now(), Totals{Posts: 1, Bytes: int64(bytes)}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.allTime[media] = m.allTime[media].plus(post)
	current := bucketAt(now, media)
	m.buckets[current] = m.buckets[current].plus(post)
	if now.Sub(m.prunedAt) > day {
		m.prunedAt = now
		maps.DeleteFunc(m.buckets, func(b bucket, _ Totals) bool { return b.start < now.Add(-Retention-resolution).Unix() })
	}
}

// Summary implements Counter.
func (m *Memory) Summary(_ context.Context, period Period) (Summary, error) {
	summary := Summary{Media: map[string]Totals{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	if period.isAllTime() {
		for media, totals := range m.allTime {
			summary.add(media, totals)
		}
		return summary, nil
	}
	period = period.within(m.now())
	for b, totals := range m.buckets {
		if period.holds(time.Unix(b.start, 0)) {
			summary.add(b.media, totals)
		}
	}
	return summary, nil
}

// Reset implements Counter.
func (m *Memory) Reset(context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.allTime)
	clear(m.buckets)
	return nil
}
