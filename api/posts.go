package api

import (
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/upload"
)

var (
	editParams   = []string{"caption", form.AltParam, form.VisibilityParam, "sensitive", "warning", "login", expandParam, "images"}
	createParams = append([]string{form.ImageParam, form.UploadParam, form.MotionParam, "posted_at"}, editParams...)
)

func (h *handler) createPost(w http.ResponseWriter, r *route.Request) error {
	if err := r.Params.CheckKnown(createParams...); err != nil {
		return err
	}
	draft, err := r.Params.Draft(r.Header)
	if err != nil {
		return err
	}
	uploads, err := r.Params.Uploads()
	if err != nil {
		return err
	}
	return h.writePost(w, r, func() (*blog.Post, error) {
		if uploads != nil {
			return h.Uploads.Post(r.Context(), r.Caller, upload.Draft{Draft: draft, IDs: uploads})
		}
		return h.Posts.Create(r.Context(), r.Caller.Login, draft)
	})
}

func (h *handler) getPost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	return h.writePost(w, r, func() (*blog.Post, error) {
		seen, err := h.Posts.Get(r.Context(), r.Caller, author, id)
		return seen.Post, err
	})
}

func (h *handler) editPost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	if err := r.Params.CheckKnown(editParams...); err != nil {
		return err
	}
	edit, err := r.Params.Edit()
	if err != nil {
		return err
	}
	return h.writePost(w, r, func() (*blog.Post, error) { return h.Posts.Edit(r.Context(), r.Caller, author, id, edit) })
}

func (h *handler) deletePost(w http.ResponseWriter, r *route.Request) error {
	author, id, err := r.PathPost()
	if err != nil {
		return err
	}
	forever, err := r.Params.Flag("forever")
	if err != nil {
		return err
	}
	if forever != nil && *forever {
		return noContent(w, h.Posts.Erase(r.Context(), r.Caller, author, id))
	}
	return noContent(w, h.Posts.Delete(r.Context(), r.Caller, author, id))
}

func imagesParam(r *route.Request) string { return strings.ToLower(r.Params.Word("images")) }

// writePost answers with the post that find returns. The request is checked first, since find may write.
func (h *handler) writePost(w http.ResponseWriter, r *route.Request, find func() (*blog.Post, error)) error {
	format, err := h.postFormatOf(r)
	if err != nil {
		return err
	}
	found, err := find()
	if err != nil {
		return err
	}
	encode, err := h.encoderOf(r, format, []*blog.Post{found})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", jsonType)
	_, err = w.Write(append(encode(nil, 0), "}\n"...))
	return err
}
