package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/upload"
	"github.com/img2web/img2web/internal/words"
)

const (
	composePath = "/app/new"
	// plainSlots is how many file fields a browser without scripts gets.
	plainSlots = 4
	// asTakenParam dates a post when its first picture was taken.
	asTakenParam = "as_taken"
)

var (
	errNoPicture    = blog.Errorf(blog.InvalidParameter, "choose at least one picture")
	errPicturesUsed = blog.Errorf(blog.IdempotencyConflict, "these pictures have already made a post, which you may have deleted since; post again to make a new one")
	errEarlierTry   = blog.Errorf(blog.IdempotencyConflict, "an earlier try with this form has left no post; post again to make one")
	errFormUsed     = blog.Errorf(blog.IdempotencyConflict, "this form has already made a post, with other pictures; post again only if you want both")
)

// composer is the form for a new post.
type composer struct {
	*blog.Post
	Slots   [plainSlots]slot
	AsTaken bool
	// MaxClipBytes is 0 on a site that takes no clips.
	MaxClipBytes int64
}

// slot is a file field and its alt text, for a browser without scripts.
type slot struct {
	Number     int
	Alt        string
	TakesClips bool
}

func (composer) MaxPictures() int { return blog.MaxImages }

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

func (h *handler) composeForm(typed url.Values) page {
	composed, alts := composer{Post: typedPost(typed, &blog.Post{}), AsTaken: typed.Has(asTakenParam), MaxClipBytes: h.Clips.MaxBytes()}, typed[form.AltParam]
	for i := range composed.Slots {
		composed.Slots[i] = slot{Number: i + 1, TakesClips: h.Clips.IsOn()}
		if i < len(alts) {
			composed.Slots[i].Alt = alts[i]
		}
	}
	return page{Template: "compose", Title: words.New("New post"), Section: "new", Data: composed}
}

// newPost shows the form. Given the uploads of one that has made a post, it
// leads there instead, which is how a script recovers an answer that was lost.
func (h *handler) newPost(w http.ResponseWriter, r *route.Request) error {
	made, err := h.madeBefore(r)
	if err != nil {
		return err
	}
	if made != nil {
		return confirmSaved(w, made, "posted")
	}
	return h.render(w, r, http.StatusOK, h.composeForm(nil))
}

func (h *handler) madeBefore(r *route.Request) (*blog.Post, error) {
	uploads, err := r.Params.Uploads()
	switch {
	case err != nil:
		return nil, err
	case uploads == nil:
		return nil, nil
	}
	return h.Uploads.PostMadeOf(r.Context(), r.Caller, uploads)
}

func (h *handler) createPost(w http.ResponseWriter, r *route.Request) error {
	made, err := h.publish(r)
	if err == nil {
		return confirmSaved(w, made, "posted")
	}
	again := h.composeForm(r.Params.Values())
	if used, isUsed := errors.AsType[post.KeyUsedError](err); isUsed {
		err = errEarlierTry
		if earlier, _ := h.Posts.Get(r.Context(), r.Caller, r.Caller.Login, used.Post); earlier.Post != nil {
			err, again.Remedy = errFormUsed, &link{postPath(earlier.Post), words.New("See that post")}
		}
	}
	return refusedForm{explainRefusal(err, fieldsWithFiles(r)), again}
}

// fieldsWithFiles numbers, from 1, the file fields that were filled in. A script sends none.
func fieldsWithFiles(r *route.Request) (numbers []int) {
	for i, file := range r.Params.Texts(form.ImageParam) {
		if file != "" {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// explainRefusal names each refused picture as the form does.
func explainRefusal(err error, fields []int) error {
	sentences := []words.Text{inPlainWords(err)}
	if refusals, arePictures := errors.AsType[post.Refusals](err); arePictures {
		sentences = nil
		for _, refusal := range refusals {
			number := refusal.Position + 1
			if refusal.Position < len(fields) {
				number = fields[refusal.Position]
			}
			sentences = append(sentences, words.New("%s: %s.", words.New("Picture %d", number), reasonOf(refusal.Err)))
		}
	}
	if fields != nil {
		sentences = append(sentences, words.New("Your browser has let go of the files, so choose them all again."))
	}
	return saidError{err, words.Join(" ", sentences...)}
}

func (h *handler) publish(r *route.Request) (*blog.Post, error) {
	draft, err := r.Params.BrowserDraft(r.Header)
	if err != nil {
		return nil, err
	}
	uploads, err := r.Params.Uploads()
	if err != nil {
		return nil, err
	}
	draft.Caption, draft.Alts, draft.IdempotencyKey, draft.AsTaken = tidy(draft.Caption), tidyAll(draft.Alts), formKey(r), r.Params.Word(asTakenParam) != ""
	switch {
	case draft.Uploads != nil:
		return h.Posts.CreateOrCorrect(r.Context(), r.Caller, draft)
	case uploads == nil:
		return nil, errNoPicture
	}
	made, err := h.Uploads.Post(r.Context(), r.Caller, upload.Draft{Draft: draft, IDs: uploads})
	if errors.Is(err, upload.ErrPosted) {
		return nil, errPicturesUsed
	}
	if err != nil {
		return nil, err
	}
	// An earlier try may have made it, before a typo was mended.
	return h.Posts.Correct(r.Context(), r.Caller, made, draft)
}
