package route

import (
	"mime"
	"net/http"

	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/transfer/export"
)

// Export returns a handler that sends the caller's export as a download.
func Export(exports *export.Service, posts *post.Service) func(http.ResponseWriter, *Request) error {
	return func(w http.ResponseWriter, r *Request) error {
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "img2web-" + string(r.Caller.Login) + ".zip"}))
		if r.Method == http.MethodHead {
			return nil
		}
		defer Observe(w).YieldWhen(posts.IsCrowded)()
		return exports.Write(r.Context(), w, r.Caller)
	}
}
