package api

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
)

// An image never changes, but it may be deleted: this bounds how long caches go on showing it.
const imageMaxAge = "max-age=3600"

// imageRoutes are tried in order, and most requests are for thumbnails.
func (h *handler) imageRoutes() []route.Route {
	const image = "/images/{login}/{id}/{n}"
	routes := []route.Route{
		{Path: image + "/thumbnail", Signed: true, Handle: h.image(blog.Thumbnail)},
		{Path: image, Signed: true, Handle: h.image(blog.Full)},
		{Path: image + "/original", Scope: route.NoApp, Handle: h.original},
		{Path: image + "/{name}", Signed: true, Handle: h.image(blog.Full)},
	}
	for i := range routes {
		served := &routes[i]
		served.Method, served.Access, served.Class, served.Cookie, served.Unguarded = http.MethodGet, viewer, read, true, true
	}
	return routes
}

// pathImagePost returns the post of an image's path, and who may keep the image for how long.
func (h *handler) pathImagePost(r *route.Request) (_ *blog.Post, cacheControl string, _ error) {
	author, id, err := r.PathPost()
	if err != nil {
		return nil, "", err
	}
	var seen post.Seen
	sharing := "public, "
	if signature := r.Params.Word(post.SignatureParam); signature != "" {
		sharing = "private, "
		seen, err = h.Posts.GetSigned(r.Context(), signature, author, id)
	} else {
		seen, err = h.Posts.Get(r.Context(), r.Caller, author, id)
	}
	if !seen.IsPublic {
		// The browser must ask each time, since its user may have signed out or been removed.
		return seen.Post, "private, no-cache", err
	}
	return seen.Post, sharing + imageMaxAge, err
}

// isConditional reports whether the answer may be other than the whole image.
func isConditional(header http.Header) bool {
	return header["Range"] != nil || header["If-Match"] != nil || header["If-None-Match"] != nil
}

func (h *handler) image(rendition blog.Rendition) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		post, cacheControl, err := h.pathImagePost(r)
		if err != nil {
			return err
		}
		file := blog.FileID{Position: r.PathIndex("n"), Rendition: rendition}
		if file.Position < 0 || file.Position >= len(post.Images) {
			return blog.Errorf(blog.NotFound, "this post's images are numbered 0 to %d", len(post.Images)-1)
		}
		name := post.Ref().FileName(file.Position, post.Images[file.Position])
		if asked := r.PathText("name"); asked != "" && asked != name {
			return blog.Errorf(blog.NotFound, "this image is named %s", name)
		}
		etag := `"` + post.ID.String() + "-" + strconv.Itoa(file.Position) + "-" + string(rendition) + `"`
		serve := func(data []byte) {
			w.Header().Set("Content-Type", post.Format(file).ContentType)
			w.Header().Set("Cache-Control", cacheControl)
			w.Header().Set("Etag", etag)
			if rendition == blog.Full {
				w.Header().Set("Content-Disposition", "inline; filename="+name)
			}
			if data != nil && !isConditional(r.Header) {
				w.Header().Set("Accept-Ranges", "bytes")
				_ = route.Observe(w).WriteWhole(data) // It fails only if the client has gone.
				return
			}
			http.ServeContent(w, r.Request, "", time.Time{}, io.NewSectionReader(bytes.NewReader(data), 0, int64(post.Format(file).Bytes)))
		}
		// These two answers have no body, so the bytes are not fetched.
		if r.Method == http.MethodHead || strings.TrimPrefix(r.Header.Get("If-None-Match"), "W/") == etag {
			serve(nil)
			return nil
		}
		defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
		return h.Posts.Send(r.Context(), post, file, serve)
	}
}
