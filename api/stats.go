package api

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/stats"
)

func adminOnly(handle func(http.ResponseWriter, *route.Request) error) func(http.ResponseWriter, *route.Request) error {
	return func(w http.ResponseWriter, r *route.Request) error {
		if !r.Caller.Admin {
			return blog.Errorf(blog.Forbidden, "only an admin can do this; see img2web user admin")
		}
		return handle(w, r)
	}
}

func (h *handler) getStats(w http.ResponseWriter, r *route.Request) error {
	from, fromErr := parseTime("from", r.Params.Word("from"))
	to, toErr := parseTime("to", r.Params.Word("to"))
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	if !to.IsZero() && to.Before(from) {
		return blog.Errorf(blog.InvalidParameter, "to is earlier than from")
	}
	summary, err := h.Activity.Summary(r.Context(), stats.Period{From: from, To: to})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, summary)
}

func (h *handler) resetStats(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Activity.Reset(r.Context()))
}

// Year-first spellings only: 01/02/2026 has two meanings.
var timeLayouts = []string{"2006-1-2", "20060102", "2006-1-2T15:04:05Z07:00", "2006-1-2T15:04:05Z0700", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05", "2006-1-2T15:04"}

// parseTime reads a time without an offset as UTC, and "" as the zero time.
func parseTime(name, typed string) (time.Time, error) {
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
