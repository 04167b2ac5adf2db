package web

import (
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

const (
	// commentParam asks a post's page for the part of its thread that has a comment.
	commentParam = "comment"
	// mostPassed bounds the comments that are read to find which page one is on.
	mostPassed = 10 * commentsPerPage
)

// commentLink leads to a comment, however far down its thread it is.
func commentLink(post blog.PostRef, id blog.ID) string {
	return refPath(post) + "?" + commentParam + "=" + id.String() + "#" + commentElement(id)
}

// threadPageOf returns the address of the page that has a comment, or had it. Very far down, that page starts with it.
func (h *handler) threadPageOf(r *route.Request, post blog.PostRef, id blog.ID) (string, error) {
	var after blog.ID
	passed := 0
	for seen, err := range h.Reactions.Comments(r.Context(), r.Caller, post, blog.ID{}) {
		if err != nil {
			return "", err
		}
		if seen.ID.Compare(id) >= 0 {
			break
		}
		if passed++; passed%commentsPerPage == 0 {
			after = seen.ID
		}
		if passed > mostPassed {
			after = blog.FirstIDAt(id.Time())
			break
		}
	}
	if after.IsZero() {
		return refPath(post), nil
	}
	return refPath(post) + "?" + url.Values{"after": {after.String()}}.Encode(), nil
}

// showPost serves a post's page, or follows a commentLink.
func (h *handler) showPost(w http.ResponseWriter, r *route.Request) error {
	id, err := r.Params.ID(commentParam)
	if err != nil {
		return err
	}
	if id.IsZero() {
		return h.show(h.postPage)(w, r)
	}
	post, err := r.PathRef()
	if err != nil {
		return err
	}
	address, err := h.threadPageOf(r, post, id)
	if err != nil {
		return err
	}
	return seeOther(w, address+"#"+commentElement(id))
}
