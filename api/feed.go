package api

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) feed(w http.ResponseWriter, r *route.Request) error {
	query, err := r.Params.PageQuery()
	if err != nil {
		return err
	}
	images := strings.ToLower(r.Params.Word("images"))
	if images != "" && images != "inline" && images != "links" {
		return blog.Errorf(blog.InvalidParameter, "images must be inline or links")
	}
	page, err := h.Feed.Home(r.Context(), r.Caller.Login, query)
	if err != nil {
		return err
	}
	linkPages(w, r, query, page)
	if images == "links" || r.Method == http.MethodHead {
		return writePosts(w, page.Posts)
	}
	return h.streamWithImages(w, r, page.Posts)
}

func (h *handler) userPosts(w http.ResponseWriter, r *route.Request) error {
	author, err := h.pathUser(r)
	if err != nil {
		return err
	}
	query, err := r.Params.PageQuery()
	if err != nil {
		return err
	}
	page, err := h.Feed.By(r.Context(), author.Login, query)
	if err != nil {
		return err
	}
	linkPages(w, r, query, page)
	return writePosts(w, page.Posts)
}

func linkPages(w http.ResponseWriter, r *route.Request, query blog.PageQuery, page blog.Page) {
	if page.HasOlder {
		addLink(w, r, "next", "before", page.Posts[len(page.Posts)-1].ID.String())
	}
	newest := query.After // Someone who has caught up asks again from the same place.
	if len(page.Posts) > 0 {
		newest = page.Posts[0].ID
	}
	if !newest.IsZero() {
		addLink(w, r, "prev", "after", newest.String())
	}
}

func writePosts(w http.ResponseWriter, posts []*blog.Post) error {
	items := make([]postJSON, len(posts))
	for i, post := range posts {
		items[i] = toPostJSON(post)
	}
	return writeJSON(w, http.StatusOK, items)
}

// base64Chunk is a multiple of 3, so that chunks need no padding between them.
const base64Chunk = 48 << 10

func (h *handler) streamWithImages(w http.ResponseWriter, r *route.Request, posts []*blog.Post) error {
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	array := arrayStream{w: w}
	var encoded []byte
	err := h.Posts.SendFirstImages(r.Context(), posts, func(post *blog.Post, image []byte) error {
		object, err := json.Marshal(toPostJSON(post))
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
