// Package download sends a user's export, for every front that offers it.
package download

import (
	"mime"
	"net/http"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/transfer/export"
)

// Export returns a handler that sends the caller's export as a file.
func Export(exports *export.Service) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "img2web-" + string(r.Caller.Login) + ".zip"}))
		if r.Method == http.MethodHead {
			return nil
		}
		defer route.Observe(w).YieldWhen(exports.IsCrowded)()
		return exports.Write(r.Context(), w, r.Caller)
	}
}
