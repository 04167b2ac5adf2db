package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
)

const (
	composePath = "/app/new"
	// plainSlots is how many file fields a browser without scripts gets.
	plainSlots = 4
)

var (
	errNoPicture = blog.Errorf(blog.InvalidParameter, "choose at least one picture")
	errFormUsed  = blog.Errorf(blog.IdempotencyConflict, "this form has already made a post, with other pictures; post again only if you want both")
)

// composer is the form for a new post.
type composer struct {
	*blog.Post
	Slots [plainSlots]slot
}

// slot is a file field and its alt text, for a browser without scripts.
type slot struct {
	Number int
	Alt    string
}

func (composer) MaxPictures() int { return blog.MaxImages }

func (composer) MaxFileBytes() int { return blog.MaxUploadBytes }

func (composer) MaxBodyBytes() int { return form.MaxUploadBody }

// UsesLaterSlots means that text would be hidden if they were folded away.
func (c composer) UsesLaterSlots() bool {
	for _, later := range c.Slots[1:] {
		if later.Alt != "" {
			return true
		}
	}
	return false
}

func composeForm(typed url.Values) page {
	composed, alts := composer{Post: typedPost(typed, &blog.Post{})}, typed[form.AltParam]
	for i := range composed.Slots {
		composed.Slots[i].Number = i + 1
		if i < len(alts) {
			composed.Slots[i].Alt = alts[i]
		}
	}
	return page{Template: "compose", Title: "New post", Section: "new", Data: composed}
}

// newPost shows the form. Given the key of one that has made a post, it leads
// there instead, which is how a script recovers an answer that was lost.
func (h *handler) newPost(w http.ResponseWriter, r *route.Request) error {
	if key := formKey(r); key != "" {
		made, err := h.Posts.MadeWithKey(r.Context(), r.Caller.Login, key)
		if err != nil {
			return err
		}
		if made != nil {
			return confirmAt(w, postPath(made), "posted")
		}
	}
	return h.render(w, r, http.StatusOK, composeForm(nil))
}

func (h *handler) createPost(w http.ResponseWriter, r *route.Request) error {
	made, err := h.publish(r)
	if err == nil {
		return confirmAt(w, postPath(made), "posted")
	}
	again := composeForm(r.Params.Values())
	if used, isUsed := errors.AsType[post.KeyUsedError](err); isUsed {
		err, again.Remedy = errFormUsed, &link{postPath(&blog.Post{Author: r.Caller.Login, ID: used.Post}), "See that post"}
	}
	return refusedForm{err, again}
}

func (h *handler) publish(r *route.Request) (*blog.Post, error) {
	draft, err := r.Params.Draft(r.Header)
	if err != nil {
		return nil, err
	}
	if len(draft.Uploads) == 0 {
		return nil, errNoPicture
	}
	draft.Caption, draft.Alts, draft.IdempotencyKey = tidy(draft.Caption), tidyAll(draft.Alts), formKey(r)
	return h.Posts.CreateOrCorrect(r.Context(), r.Caller, draft)
}
