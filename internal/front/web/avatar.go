package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
)

func (settings) MaxAvatarBytes() int { return blog.MaxUploadBytes }

func (h *handler) setAvatar(w http.ResponseWriter, r *route.Request) error {
	upload, err := r.Params.File(form.ImageParam)
	switch {
	case err != nil:
	case len(upload) == 0:
		err = blog.Errorf(blog.InvalidParameter, "choose a picture for your avatar")
	default:
		err = h.Accounts.SetAvatar(r.Context(), r.Caller, r.Caller.Login, upload)
	}
	if err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}

func (h *handler) removeAvatar(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	if err := h.Accounts.RemoveAvatar(r.Context(), r.Caller, login); err != nil {
		return err
	}
	return returnTo(w, r, "", "avatar-removed")
}
