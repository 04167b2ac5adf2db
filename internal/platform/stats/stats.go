// Package stats counts posts and their bytes. The counts are approximate: they
// live in memory or in Redis, and are lost with it.
package stats

import (
	"context"
	"time"
)

const (
	// resolution is the width of a time bucket.
	resolution = time.Minute
	// Retention is how long a bucket is kept. All-time totals outlast it.
	Retention = 90 * day

	day = 24 * time.Hour
)

// Totals is an amount of posting.
type Totals struct {
	Posts int64 `json:"posts"`
	Bytes int64 `json:"bytes"`
}

func (t Totals) plus(other Totals) Totals {
	return Totals{Posts: t.Posts + other.Posts, Bytes: t.Bytes + other.Bytes}
}

// Summary is posting in all, and by media store.
type Summary struct {
	Totals
	Media map[string]Totals `json:"media"`
}

func (s *Summary) add(media string, totals Totals) {
	s.Totals = s.plus(totals)
	s.Media[media] = s.Media[media].plus(totals)
}

// Period selects the buckets that it overlaps. To is exclusive, and a zero end
// is open. With both ends open it selects the all-time totals.
type Period struct{ From, To time.Time }

func (p Period) isAllTime() bool { return p.From.IsZero() && p.To.IsZero() }

// within closes the period, and cuts it to the buckets that can exist at now.
func (p Period) within(now time.Time) Period {
	if oldest := now.Add(-Retention); p.From.Before(oldest) {
		p.From = oldest
	}
	if newest := now.Add(resolution); p.To.IsZero() || p.To.After(newest) {
		p.To = newest
	}
	if !p.From.Before(p.To) {
		return Period{From: now, To: now}
	}
	return Period{From: p.From.Truncate(resolution), To: p.To}
}

func (p Period) holds(t time.Time) bool { return !t.Before(p.From) && t.Before(p.To) }

// Counter counts posts.
type Counter interface {
	// Count notes a post made now. It never waits for I/O.
	Count(media string, bytes int)
	Summary(ctx context.Context, period Period) (Summary, error)
	Reset(ctx context.Context) error
}

type bucket struct {
	start int64 // Unix seconds
	media string
}

func bucketAt(t time.Time, media string) bucket {
	return bucket{start: t.Truncate(resolution).Unix(), media: media}
}
