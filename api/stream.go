package api

import (
	"maps"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
)

// stream reads only as much of a stored file as the request asks for, which may be nothing.
func (h *handler) stream(w http.ResponseWriter, r *route.Request, shown *blog.Post, file blog.FileID, header http.Header) error {
	serve := func(content *post.Reader) error {
		if r.Header["Range"] == nil {
			content.Whole()
		}
		response := &heldResponse{ResponseWriter: w, header: header}
		http.ServeContent(response, r.Request, "", time.Time{}, content)
		if err := content.Err(); err != nil {
			return err
		}
		response.release()
		return nil
	}
	if r.Method == http.MethodHead || hasFile(r.Header, header) {
		return serve(h.Posts.Open(r.Context(), shown, file))
	}
	r.KeepOneRange()
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	return h.Posts.Stream(r.Context(), shown, file, serve)
}

// heldResponse keeps its header back until there are bytes to send, so that a store's failure can still be answered as one.
type heldResponse struct {
	http.ResponseWriter
	header     http.Header
	status     int
	isReleased bool
}

func (h *heldResponse) Header() http.Header    { return h.header }
func (h *heldResponse) WriteHeader(status int) { h.status = status }

func (h *heldResponse) Write(data []byte) (int, error) {
	h.release()
	return h.ResponseWriter.Write(data)
}

func (h *heldResponse) release() {
	if !h.isReleased {
		h.isReleased = true
		maps.Copy(h.ResponseWriter.Header(), h.header)
		h.ResponseWriter.WriteHeader(h.status)
	}
}
