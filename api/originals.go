package api

import (
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) original(rendition blog.Rendition) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error { return h.sendOriginal(w, r, rendition) }
}

func (h *handler) sendOriginal(w http.ResponseWriter, r *route.Request, rendition blog.Rendition) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	file := blog.FileID{Position: r.PathIndex("n"), Rendition: rendition}
	post, err := h.Posts.GetForOriginal(r.Context(), r.Caller, author, id, file)
	if err != nil {
		return err
	}
	original := post.Format(file)
	return h.stream(w, r, post, file, http.Header{
		"Content-Type":  {original.ContentType},
		"Cache-Control": {"private, no-store"},
		"Etag":          {etagOf(post, file)},
		// Nothing has been stripped from it, so no browser may treat it as part of the site.
		"Content-Security-Policy": {"sandbox"},
		"Content-Disposition":     {fmt.Sprintf(`attachment; filename="%s_%d%s"`, post.ID.Time().Format("2006-01-02_150405"), file.Position+1, original.Extension())},
	})
}
