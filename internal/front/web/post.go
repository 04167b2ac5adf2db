package web

import (
	"net/http"
	"strconv"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

func (h *handler) pathCard(r *route.Request) (card, error) {
	login, id, err := r.PathPost()
	if err != nil {
		return card{}, err
	}
	seen, err := h.Posts.Get(r.Context(), r.Caller, login, id)
	return h.cardsBy(r, seen.By, seen.Post)[0], err
}

type postDetail struct {
	Card   card
	Author contact
	Thread thread
	// DeletionWarning is for the author.
	DeletionWarning words.Text
}

func (h *handler) pathDetail(r *route.Request) (detail postDetail, _ error) {
	post, err := h.pathCard(r)
	if err != nil {
		return detail, err
	}
	cards, err := h.cardsOf(r, post.Post)
	if err != nil {
		return detail, err
	}
	detail.Card, detail.DeletionWarning = cards[0], h.deletionWarning()
	if detail.Author, err = h.contactOf(r, post.By.User); err == nil {
		detail.Thread, err = h.threadOf(r, post.Ref())
	}
	return detail, err
}

func (d postDetail) page(r *route.Request) page {
	post := d.Card
	preview := &linkPreview{URL: r.Origin() + post.PagePath(), Description: words.New("Posted by %s", post.By.Name())}
	if post.Blurb() != "" {
		preview.Description = words.Verbatim(post.By.Name() + ": " + post.Blurb())
	}
	preview.illustrate(r.Origin(), post)
	return page{Template: "post", Title: post.Headline(), Preview: preview, Atom: d.Author.AtomPath(), Data: d}
}

func (h *handler) postPage(r *route.Request) (page, error) {
	detail, err := h.pathDetail(r)
	if err != nil {
		return page{}, err
	}
	return detail.page(r), nil
}

// ownCard spares others a form that the service would refuse.
func (h *handler) ownCard(r *route.Request) (card, error) {
	post, err := h.pathCard(r)
	if err != nil {
		return post, err
	}
	if post.Author != r.Caller.Login {
		return post, blog.Errorf(blog.Forbidden, "only its author can edit a post")
	}
	return post, nil
}

// postEdit is the form for changing a post.
type postEdit struct {
	card
	Version string
}

func textsOf(post *blog.Post) []string {
	return append([]string{post.Caption, post.Visibility.String(), strconv.FormatBool(post.Sensitive), post.Warning}, post.Alts()...)
}

func editForm(post card, version string) page {
	return page{Template: "edit", Title: words.New("Edit post"), Data: postEdit{post, version}}
}

func (h *handler) editPage(r *route.Request) (page, error) {
	post, err := h.ownCard(r)
	if err != nil {
		return page{}, err
	}
	return editForm(post, digest(textsOf(post.Post)...)), nil
}

func (h *handler) editPost(w http.ResponseWriter, r *route.Request) error {
	post, err := h.ownCard(r)
	if err != nil {
		return err
	}
	stored, typed := post.Post, typedPost(r.Params.Values(), post.Post)
	saved, err := h.saveEdit(r, stored, typed)
	if err != nil {
		post.Post = typed
		return refusedForm{err, editForm(post, digest(textsOf(stored)...))}
	}
	return confirmSaved(w, saved, "saved")
}

// confirmSaved goes to a post that has been made or edited, and says so if others cannot see it yet.
func confirmSaved(w http.ResponseWriter, post *blog.Post, done string) error {
	if post.IsPending() {
		done = "held"
	}
	return confirmAt(w, postPath(post), done)
}

func (h *handler) saveEdit(r *route.Request, stored, typed *blog.Post) (*blog.Post, error) {
	if _, err := r.Params.Visibility(); err != nil {
		return nil, err
	}
	if wouldEraseAnEdit(r, textsOf(stored), textsOf(typed)) {
		return nil, blog.Errorf(blog.IdempotencyConflict, "this post has been edited since you opened this form: its caption is “%s”, and its visibility is %s; "+
			"save again to replace that edit with yours", stored.Caption, stored.Visibility)
	}
	return h.Posts.Edit(r.Context(), r.Caller, stored.Author, stored.ID, blog.Edit{
		Caption: &typed.Caption, Alts: tidyAll(r.Params.Texts(form.AltParam)), Visibility: &typed.Visibility, Sensitive: &typed.Sensitive, Warning: &typed.Warning,
	})
}

func (h *handler) deletePost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	if err := h.Posts.Delete(r.Context(), r.Caller, author, id); err != nil {
		return err
	}
	return confirmNear(w, r, profilePath(author), "deleted")
}
