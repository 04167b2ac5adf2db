package api

import (
	"io"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) feed(w http.ResponseWriter, r *route.Request) error {
	images := imagesParam(r)
	if !slices.Contains([]string{"", "inline", "links", "signed"}, images) {
		return blog.Errorf(blog.InvalidParameter, "images must be inline, links or signed")
	}
	home := func(query blog.PageQuery) (blog.Page, error) { return h.Feed.Home(r.Context(), r.Caller.Login, query) }
	if images == "links" || images == "signed" || r.Method == http.MethodHead {
		return h.writePage(w, r, home)
	}
	posts, encode, err := h.readPage(w, r, home)
	if err != nil {
		return err
	}
	return h.streamWithImages(w, r, posts, encode)
}

func (h *handler) userPosts(w http.ResponseWriter, r *route.Request) error {
	author, err := h.pathUser(r)
	if err != nil {
		return err
	}
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) {
		if q := r.Params.Word("q"); q != "" {
			return h.Discovery.PostsWith(r.Context(), r.Caller, author.Login, q, query)
		}
		return h.Authors.ByFor(r.Context(), r.Caller, author.Login, query)
	})
}

// postList is any list of posts that is read in pages.
type postList func(query blog.PageQuery) (blog.Page, error)

// readPage returns the page that the request asks for, and links to those around it.
func (h *handler) readPage(w http.ResponseWriter, r *route.Request, list postList) ([]*blog.Post, appendPosts, error) {
	query, err := pageQuery(&r.Params, blog.DefaultPageLimit)
	if err != nil {
		return nil, nil, err
	}
	format, err := h.postFormatOf(r)
	if err != nil {
		return nil, nil, err
	}
	page, err := list(query)
	if err != nil {
		return nil, nil, err
	}
	linkPages(w, r, query, page.Posts, page.HasOlder, func(post *blog.Post) blog.PostID { return post.ID })
	encode, err := h.encoderOf(r, format, page.Posts)
	return page.Posts, encode, err
}

func (h *handler) writePage(w http.ResponseWriter, r *route.Request, list postList) error {
	posts, encode, err := h.readPage(w, r, list)
	if err != nil {
		return err
	}
	return writePostArray(w, len(posts), encode)
}

func (h *handler) streamWithImages(w http.ResponseWriter, r *route.Request, posts []*blog.Post, encode appendPosts) error {
	defer route.Observe(w).YieldWhen(h.Posts.IsCrowded)()
	// What lies between two images goes out as one piece.
	between, begun := []byte("["), false
	err := h.Posts.SendFirstImages(r.Context(), posts, func(post *blog.Post, image []byte) error {
		w.Header().Set("Content-Type", jsonType)
		if _, err := w.Write(append(encode(between, slices.Index(posts, post)), `,"image_binary_format":"`...)); err != nil {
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
