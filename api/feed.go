package api

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) feed(w http.ResponseWriter, r *route.Request) error {
	query, err := pageQuery(&r.Params)
	if err != nil {
		return err
	}
	images := imagesParam(r)
	if !slices.Contains([]string{"", "inline", "links", "signed"}, images) {
		return blog.Errorf(blog.InvalidParameter, "images must be inline, links or signed")
	}
	page, err := h.Feed.Home(r.Context(), r.Caller.Login, query)
	if err != nil {
		return err
	}
	linkPages(w, r, query, page)
	if images == "links" || images == "signed" || r.Method == http.MethodHead {
		return h.writePosts(w, r, page.Posts)
	}
	return h.streamWithImages(w, r, page.Posts)
}

func (h *handler) userPosts(w http.ResponseWriter, r *route.Request) error {
	author, err := h.pathUser(r)
	if err != nil {
		return err
	}
	query, err := pageQuery(&r.Params)
	if err != nil {
		return err
	}
	page, err := h.Authors.ByFor(r.Context(), r.Caller, author.Login, query)
	if err != nil {
		return err
	}
	linkPages(w, r, query, page)
	return h.writePosts(w, r, page.Posts)
}

// base64Chunk is a multiple of 3, so that chunks need no padding between them.
const base64Chunk = 48 << 10

func (h *handler) streamWithImages(w http.ResponseWriter, r *route.Request, posts []*blog.Post) error {
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	array := arrayStream{w: w}
	var encoded []byte
	err := h.Posts.SendFirstImages(r.Context(), posts, func(post *blog.Post, image []byte) error {
		object, err := json.Marshal(toPostJSON(post, nil))
		if err != nil {
			return err
		}
		if err := array.startItem(append(object[:len(object)-1], `,"image_binary_format":"`...)); err != nil {
			return err
		}
		for chunk := range slices.Chunk(image, base64Chunk) {
			encoded = base64.StdEncoding.AppendEncode(encoded[:0], chunk)
			if _, err := w.Write(encoded); err != nil {
				return err
			}
		}
		_, err = io.WriteString(w, `"}`)
		return err
	})
	if err != nil {
		return err
	}
	return array.end()
}
