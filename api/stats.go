package api

import (
	"errors"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/stats"
)

func (h *handler) getStats(w http.ResponseWriter, r *route.Request) error {
	from, fromErr := r.Params.Time("from")
	to, toErr := r.Params.Time("to")
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	if !to.IsZero() && to.Before(from) {
		return blog.Errorf(blog.InvalidParameter, "to is earlier than from")
	}
	summary, err := h.Stats.Summary(r.Context(), r.Caller, stats.Period{From: from, To: to})
	if err != nil {
		return err
	}
	safety, err := h.Posts.Safety(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, struct {
		stats.Summary
		post.Safety
	}{summary, safety})
}

func (h *handler) resetStats(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Stats.Reset(r.Context(), r.Caller))
}
