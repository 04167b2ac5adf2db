package api

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/home"
	"github.com/img2web/img2web/internal/service/post"
)

func (h *handler) feed(w http.ResponseWriter, r *route.Request) error {
	images := imagesParam(r)
	if !slices.Contains([]string{"", "inline", "links", "signed"}, images) {
		return blog.Errorf(blog.InvalidParameter, "images must be inline, links or signed")
	}
	list := home.List(func(query blog.PageQuery) (blog.Page, error) {
		return h.Feed.Page(r.Context(), r.Caller, feed.Subscriptions, query)
	})
	reposts, err := r.Params.Flag("reposts")
	if err != nil {
		return err
	}
	if q := r.Params.Word("q"); q != "" {
		list = list.With(q)
	} else if reposts != nil && *reposts {
		list = h.Home.FeedWithReposts(r.Context(), r.Caller, feed.Subscriptions)
	}
	if images == "links" || images == "signed" || r.Method == http.MethodHead {
		return h.writePage(w, r, list)
	}
	posts, encode, err := h.readPage(w, r, list)
	if err != nil {
		return err
	}
	return h.streamWithImages(w, r, posts, encode)
}

func (h *handler) memories(w http.ResponseWriter, r *route.Request) error {
	today, err := r.Params.Day(h.Now())
	if err != nil {
		return err
	}
	format, err := h.postFormatOf(r)
	if err != nil {
		return err
	}
	posts, err := h.Home.Of(r.Context(), r.Caller).OnThisDay(today)
	if err != nil {
		return err
	}
	encode, err := h.encoderOf(r, format, posts)
	if err != nil {
		return err
	}
	return writePostArray(w, len(posts), encode)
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
		return h.Feed.Page(r.Context(), r.Caller, feed.By(author.Login), query)
	})
}

// readPage returns the page that the request asks for, and links to those around it.
func (h *handler) readPage(w http.ResponseWriter, r *route.Request, list home.List) ([]*blog.Post, appendPosts, error) {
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
	linkPages(w, r, page.Older(), cmp.Or(page.Resume, page.Newest(), query.After))
	encode, err := h.encoderOf(r, format, page.Posts)
	return page.Posts, encode, err
}

func (h *handler) writePage(w http.ResponseWriter, r *route.Request, list home.List) error {
	posts, encode, err := h.readPage(w, r, list)
	if err != nil {
		return err
	}
	return writePostArray(w, len(posts), encode)
}

// streamWithImages sends the page whole if every image is cached, and otherwise each as it is read.
func (h *handler) streamWithImages(w http.ResponseWriter, r *route.Request, posts []*blog.Post, encode appendPosts) error {
	const end = `"}]` + "\n"
	response := route.Observe(w)
	defer response.YieldWhen(h.Posts.IsCrowded)()
	lead, isWhole := "[", false
	err := h.Posts.SendFirstImages(r.Context(), posts, func(ready []post.FirstImage) error {
		buffer := pageBuffers.Get().(*[]byte)
		text, parts := (*buffer)[:0], make([][]byte, 0, 2*len(ready)+1)
		defer func() { recycle(buffer, text) }()
		for _, image := range ready {
			from := len(text)
			text = append(encode(append(text, lead...), image.Post), `,"image_binary_format":"`...)
			parts, lead = append(parts, text[from:], image.Base64), `"},`
		}
		w.Header().Set("Content-Type", jsonType)
		if isWhole = len(ready) == len(posts); isWhole {
			return response.WriteWhole(append(parts, []byte(end))...)
		}
		return response.WriteAll(parts...)
	})
	switch {
	case err != nil:
		return err
	case isWhole:
		return nil
	case response.Status == 0:
		return writeJSON(w, http.StatusOK, []struct{}{})
	}
	_, err = io.WriteString(w, end)
	return err
}
