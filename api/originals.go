package api

import (
	"bytes"
	"fmt"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) original(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	file := blog.FileID{Position: r.PathIndex("n"), Rendition: blog.Original}
	post, err := h.Posts.GetForOriginal(r.Context(), r.Caller, author, id, file.Position)
	if err != nil {
		return err
	}
	original := post.Originals.Files[file.Position]
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	return h.Posts.Send(r.Context(), post, file, func(data []byte) {
		w.Header().Set("Content-Type", original.ContentType)
		w.Header().Set("Cache-Control", "private, no-store")
		w.Header().Set("Etag", fmt.Sprintf(`"%s-%d-%s"`, post.ID, file.Position, file.Rendition))
		// Nothing has been stripped from it, so no browser may treat it as part of the site.
		w.Header().Set("Content-Security-Policy", "sandbox")
		w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s_%d%s"`, post.ID.Time().Format("2006-01-02_150405"), file.Position+1, original.Extension()))
		http.ServeContent(w, r.Request, "", time.Time{}, bytes.NewReader(data))
	})
}
