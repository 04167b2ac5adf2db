package web

import (
	"crypto/rand"
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
)

var (
	errNoPicture = blog.Errorf(blog.InvalidParameter, "choose at least one picture")
	errFormUsed  = blog.Errorf(blog.IdempotencyConflict, "this form has already made a post; send it again to make another")
)

// composer is the form for a new post.
type composer struct {
	Caption string
	Slots   [blog.MaxImages]slot
	// Key makes sending the form twice post once.
	Key string
}

// slot is a file field and its alt text, for a browser without scripts.
type slot struct {
	Number int
	Alt    string
}

func (composer) MaxFileBytes() int { return blog.MaxUploadBytes }

// UsesLaterSlots means that text would be hidden if they were folded away.
func (c composer) UsesLaterSlots() bool {
	for _, later := range c.Slots[1:] {
		if later.Alt != "" {
			return true
		}
	}
	return false
}

func composeForm(caption string, alts []string) page {
	composed := composer{Caption: caption, Key: rand.Text()}
	for i := range composed.Slots {
		composed.Slots[i].Number = i + 1
		if i < len(alts) {
			composed.Slots[i].Alt = alts[i]
		}
	}
	return page{Template: "compose", Title: "New post", Section: "new", Data: composed}
}

func newPostPage(*route.Request) (page, error) { return composeForm("", nil), nil }

func (h *handler) createPost(w http.ResponseWriter, r *route.Request) error {
	post, err := h.publish(r)
	if blog.CodeOf(err) == blog.IdempotencyConflict {
		err = errFormUsed
	}
	if err != nil {
		return refusedForm{err, composeForm(r.Params.Text("caption"), r.Params.Texts(form.AltParam))}
	}
	return confirmAt(w, postPath(post), "posted")
}

func (h *handler) publish(r *route.Request) (*blog.Post, error) {
	draft, err := r.Params.Draft(r.Header)
	if err != nil {
		return nil, err
	}
	if len(draft.Uploads) == 0 {
		return nil, errNoPicture
	}
	draft.Caption, draft.Alts = tidy(draft.Caption), tidyAll(draft.Alts)
	if key := r.Params.Word("key"); key != "" {
		draft.IdempotencyKey = fmt.Sprintf("form %.64s", key)
	}
	return h.Posts.Create(r.Context(), r.Caller.Login, draft)
}
