package web

import (
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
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
	detail.Card = cards[0]
	if detail.Author, err = h.contactOf(r, post.By.User); err == nil {
		detail.Thread, err = h.threadOf(r, post.Ref())
	}
	return detail, err
}

func (d postDetail) page(r *route.Request) page {
	post := d.Card
	preview := &linkPreview{URL: r.Origin() + post.PagePath(), Description: "Posted by " + post.By.Name()}
	if post.Caption != "" {
		preview.Description = post.By.Name() + ": " + post.Caption
	}
	preview.illustrate(r.Origin(), post.Cover())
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
	if err == nil && post.Author != r.Caller.Login {
		err = blog.Errorf(blog.Forbidden, "only its author can edit a post")
	}
	return post, err
}

// postEdit is the form for a post's texts.
type postEdit struct {
	card
	Version string
}

func textsOf(post card) []string { return append([]string{post.Caption}, post.Alts()...) }

func editForm(post card, version string) page {
	return page{Template: "edit", Title: "Edit post", Data: postEdit{post, version}}
}

func (h *handler) editPage(r *route.Request) (page, error) {
	post, err := h.ownCard(r)
	if err != nil {
		return page{}, err
	}
	return editForm(post, digest(textsOf(post)...)), nil
}

func (h *handler) editPost(w http.ResponseWriter, r *route.Request) error {
	post, err := h.ownCard(r)
	if err != nil {
		return err
	}
	caption, alts := tidy(r.Params.Text("caption")), tidyAll(r.Params.Texts(form.AltParam))
	stored := textsOf(post)
	if wouldEraseAnEdit(r, stored, append([]string{caption}, alts...)) {
		err = blog.Errorf(blog.IdempotencyConflict, "this post has been edited since you opened this form, and its caption is “%s”; save again to replace that edit with yours", post.Caption)
	} else {
		_, err = h.Posts.Edit(r.Context(), r.Caller, post.Author, post.ID, blog.Edit{Caption: &caption, Alts: alts})
	}
	if err != nil {
		post.Post = new(*post.Post) // The cache shares the post with every reader.
		post.Caption, post.Images = caption, slices.Clone(post.Images)
		for i := range min(len(alts), len(post.Images)) {
			post.Images[i].Alt = alts[i]
		}
		return refusedForm{err, editForm(post, digest(stored...))}
	}
	return confirmAt(w, post.PagePath(), "saved")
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
