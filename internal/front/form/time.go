package form

import (
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Year-first spellings only: 01/02/2026 has two meanings.
var timeLayouts = []string{"2006-1-2", "20060102", "2006-1", "2006-1-2T15:04:05Z07:00", "2006-1-2T15:04:05Z0700", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05", "2006-1-2T15:04"}

// Time reads a time without an offset as UTC. It returns the zero time if none was sent.
func (p *Params) Time(name string) (time.Time, error) {
	typed := p.Word(name)
	if typed == "" {
		return time.Time{}, nil
	}
	text := strings.ReplaceAll(strings.ToUpper(typed), "/", "-")
	if !strings.Contains(text, "T") {
		text = strings.Replace(text, " ", "T", 1)
	}
	// An offset's + arrives as a space unless it was escaped.
	text = strings.NewReplacer(" +", "+", " -", "-", "  ", "+", " ", "+").Replace(text)
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, nil
		}
	}
	return time.Time{}, blog.Errorf(blog.InvalidParameter, "%s must start with the year, like 2026-01-31 or 2026-01-31T12:00:00Z, not %.40q", name, typed)
}

// Before reads the cursor of a list of posts into a query: an id, or else a time.
func (p *Params) Before(query *blog.PageQuery) (err error) {
	const name, longestTime = "before", len("2006-01-02T15:04:05.000000000+07:00")
	if query.Before, err = p.PostID(name); err == nil {
		return nil
	}
	at, timeErr := p.Time(name)
	switch {
	case timeErr == nil:
		query.JumpTo(at)
		return nil
	case len(p.Word(name)) > longestTime:
		return err
	}
	return blog.Errorf(blog.InvalidParameter, "before must be a post's id, or a date that starts with the year, like 2026-01-31, not %.40q", p.Word(name))
}

// Day returns the time in the parameter day, in its own zone, or else now in UTC.
func (p *Params) Day(now time.Time) (time.Time, error) {
	day, err := p.Time("day")
	switch {
	case err != nil:
		return day, err
	case day.IsZero():
		return now.UTC(), nil
	case day.Year() < 1900 || day.Year() > now.Year()+1:
		return day, blog.Errorf(blog.InvalidParameter, "the day must not be before 1900, or far in the future")
	}
	return day, nil
}
