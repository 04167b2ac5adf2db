package api

import (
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

func (h *handler) streamWithImages(w http.ResponseWriter, r *route.Request, posts []*blog.Post) error {
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	// What lies between two images goes out as one piece.
	between, begun := []byte("["), false
	err := h.Posts.SendFirstImages(r.Context(), posts, func(post *blog.Post, image []byte) error {
		w.Header().Set("Content-Type", jsonType)
		if _, err := w.Write(append(h.appendPost(between, post, nil), `,"image_binary_format":"`...)); err != nil {
			return err
		}
		between, begun = append(between[:0], `"},`...), true
		_, err := w.Write(image)
		return err
	})
	switch {
	case err != nil:
		return err
	case !begun:
		return writeJSON(w, http.StatusOK, []struct{}{})
	}
	_, err = io.WriteString(w, `"}]`+"\n")
	return err
}
