package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

func (h *handler) createPost(w http.ResponseWriter, r *route.Request) error {
	draft, err := r.Draft()
	if err != nil {
		return err
	}
	post, err := h.Posts.Create(r.Context(), r.Caller.Login, draft)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toPostJSON(post))
}

func (h *handler) pathPost(r *route.Request) (*blog.Post, error) {
	author, id, err := r.PathPost()
	if err != nil {
		return nil, err
	}
	return h.Posts.Get(r.Context(), author, id)
}

func (h *handler) getPost(w http.ResponseWriter, r *route.Request) error {
	post, err := h.pathPost(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toPostJSON(post))
}

func (h *handler) editPost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	edit := blog.Edit{Caption: r.Params.Optional("caption"), Alts: r.Params.Texts(route.AltParam)}
	post, err := h.Posts.Edit(r.Context(), r.Caller, author, id, edit)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, toPostJSON(post))
}

func (h *handler) deletePost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	return noContent(w, h.Posts.Delete(r.Context(), r.Caller, author, id))
}
