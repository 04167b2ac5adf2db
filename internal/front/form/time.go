package form

import (
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Year-first spellings only: 01/02/2026 has two meanings.
var timeLayouts = []string{"2006-1-2", "20060102", "2006-1-2T15:04:05Z07:00", "2006-1-2T15:04:05Z0700", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05", "2006-1-2T15:04"}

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
