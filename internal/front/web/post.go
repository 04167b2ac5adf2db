package web

import (
	"net/http"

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
	return h.cardsBy(seen.By, seen.Post)[0], err
}

type postDetail struct {
	Card   card
	Author contact
}

func (h *handler) postPage(r *route.Request) (page, error) {
	post, err := h.pathCard(r)
	if err != nil {
		return page{}, err
	}
	author, err := h.contactOf(r, post.By.User)
	preview := &linkPreview{URL: r.Origin() + post.PagePath(), Description: "Posted by " + post.By.Name()}
	if post.Caption != "" {
		preview.Description = post.By.Name() + ": " + post.Caption
	}
	preview.illustrate(r.Origin(), post.Cover())
	return page{Template: "post", Title: post.Headline(), Preview: preview, Atom: author.AtomPath(), Data: postDetail{post, author}}, err
}

// ownCard spares others a form that the service would refuse.
func (h *handler) ownCard(r *route.Request) (card, error) {
	post, err := h.pathCard(r)
	if err == nil && post.Author != r.Caller.Login {
		err = blog.Errorf(blog.Forbidden, "only its author can edit a post")
	}
	return post, err
}

func editForm(post card) page { return page{Template: "edit", Title: "Edit post", Data: post} }

func (h *handler) editPage(r *route.Request) (page, error) {
	post, err := h.ownCard(r)
	return editForm(post), err
}

func (h *handler) editPost(w http.ResponseWriter, r *route.Request) error {
	post, err := h.ownCard(r)
	if err != nil {
		return err
	}
	caption, alts := tidy(r.Params.Text("caption")), tidyAll(r.Params.Texts(form.AltParam))
	if _, err := h.Posts.Edit(r.Context(), r.Caller, post.Author, post.ID, blog.Edit{Caption: &caption, Alts: alts}); err != nil {
		post.Caption = caption
		for i := range min(len(alts), len(post.Images)) {
			post.Images[i].Alt = alts[i]
		}
		return refusedForm{err, editForm(post)}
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
	return confirmAt(w, profilePath(author), "deleted")
}
