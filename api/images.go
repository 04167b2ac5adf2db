package api

import (
	"bytes"
	"errors"
	"maps"
	"net/http"
	"net/url"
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
		{Path: image + "/medium", Signed: true, Handle: h.image(blog.Medium)},
		{Path: image + "/large", Signed: true, Handle: h.image(blog.Large)},
		{Path: image + "/video", Signed: true, Handle: h.image(blog.Video)},
		{Path: image + "/original", Scope: route.NoApp, Handle: h.original(blog.Original)},
		{Path: image + "/motion", Scope: route.NoApp, Handle: h.original(blog.Motion)},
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
	} else if r.IsForTrash() {
		seen, err = h.Posts.GetTrashed(r.Context(), r.Caller, author, id)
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
		shown, cacheControl, err := h.pathImagePost(r)
		if err != nil {
			return err
		}
		file := blog.FileID{Position: r.PathIndex("n"), Rendition: rendition}
		if file.Position < 0 || file.Position >= len(shown.Images) {
			return blog.Errorf(blog.NotFound, "this post's images are numbered 0 to %d", len(shown.Images)-1)
		}
		image := &shown.Images[file.Position]
		if strings.HasSuffix(r.PathText("name"), ".mp4") {
			file.Rendition = blog.Video
		}
		if file.Rendition == blog.Video && !image.IsClip() {
			return blog.Errorf(blog.NotFound, "this image is no clip")
		}
		name := shown.Ref().FileName(file.Position, shown.Format(file))
		if asked := r.PathText("name"); asked != "" && asked != name {
			return blog.Errorf(blog.NotFound, "this image is named %s", name)
		}
		header := http.Header{"Cache-Control": {cacheControl}, "Etag": {etagOf(shown, file)}}
		if file.Rendition == blog.Full || file.Rendition == blog.Video {
			header.Set("Content-Disposition", "inline; filename="+name)
		}
		if !image.Stores(file.Rendition) {
			return h.sendSize(w, r, shown, file, header)
		}
		header.Set("Content-Type", shown.Format(file).ContentType)
		if r.Method == http.MethodHead || isConditional(r.Header) || file.Rendition == blog.Video {
			return h.stream(w, r, shown, file, header)
		}
		return h.sendWhole(w, r, shown, file, header)
	}
}

func etagOf(shown *blog.Post, file blog.FileID) string {
	return `"` + shown.ID.String() + "-" + strconv.Itoa(file.Position) + "-" + string(file.Rendition) + `"`
}

// sendSize sends one that is made on demand, or else leads to the image itself.
func (h *handler) sendSize(w http.ResponseWriter, r *route.Request, shown *blog.Post, file blog.FileID, header http.Header) error {
	if _, found := shown.Images[file.Position].Size(file.Rendition); !found {
		return blog.Errorf(blog.NotFound, "this image has no %s size; see its sizes", file.Rendition)
	}
	if hasFile(r.Header, header) {
		maps.Copy(w.Header(), header)
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	err := h.sendWhole(w, r, shown, file, header)
	if !errors.Is(err, post.ErrNoSize) {
		return err
	}
	query := url.URL{RawQuery: r.URL.RawQuery}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", shown.Path(blog.FileID{Position: file.Position, Rendition: blog.Full})+query.String())
	w.WriteHeader(http.StatusTemporaryRedirect)
	return nil
}

func hasFile(request, response http.Header) bool {
	return strings.TrimPrefix(request.Get("If-None-Match"), "W/") == response.Get("Etag")
}

// sendWhole reads through the cache of pictures.
func (h *handler) sendWhole(w http.ResponseWriter, r *route.Request, shown *blog.Post, file blog.FileID, header http.Header) error {
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	return h.Posts.Send(r.Context(), shown, file, func(data []byte) {
		maps.Copy(w.Header(), header)
		if header["Content-Type"] == nil {
			w.Header().Set("Content-Type", http.DetectContentType(data))
		}
		if isConditional(r.Header) {
			http.ServeContent(w, r.Request, "", time.Time{}, bytes.NewReader(data))
			return
		}
		w.Header().Set("Accept-Ranges", "bytes")
		_ = route.Observe(w).WriteWhole(data) // It fails only if the client has gone.
	})
}
