package stats

import (
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	day     = 24 * time.Hour
	allTime = "all"
)

// Period selects the minutes that it overlaps. To is exclusive, and a zero end
// is open. With both ends open it selects the all-time totals.
type Period struct{ From, To time.Time }

func (p Period) isAllTime() bool { return p.From.IsZero() && p.To.IsZero() }

// within closes the period, and cuts it to the minutes that are kept at now.
func (p Period) within(now time.Time) Period {
	if oldest := now.Add(-blog.ActivityLifetime); p.From.Before(oldest) {
		p.From = oldest
	}
	if newest := now.Add(time.Minute); p.To.IsZero() || p.To.After(newest) {
		p.To = newest
	}
	if !p.From.Before(p.To) {
		return Period{From: now, To: now}
	}
	return Period{From: p.From.Truncate(time.Minute), To: p.To}
}

func (p Period) holds(t time.Time) bool { return !t.Before(p.From) && t.Before(p.To) }

// dates names the stored periods that a closed period overlaps.
func (p Period) dates() (dates []string) {
	for t := p.From.Truncate(day); t.Before(p.To); t = t.Add(day) {
		dates = append(dates, dateOf(t))
	}
	return dates
}

func dateOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }
