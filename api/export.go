package api

import (
	"mime"
	"net/http"

	"github.com/img2web/img2web/internal/request"
)

func (h *handler) export(w http.ResponseWriter, r *request.Request) error {
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "img2web-" + string(r.Caller.Login) + ".zip"}))
	if r.Method == http.MethodHead {
		return nil
	}
	defer request.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	return h.Exports.Write(r.Context(), w, r.Caller)
}
