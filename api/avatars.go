package api

import (
	"bytes"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
)

func (h *handler) avatarRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/users/{login}/avatar/{version}", Access: viewer, Class: read, Cookie: true, Signed: true, Unguarded: true, Handle: h.getAvatar},
		{Method: "PUT", Path: "/users/{login}/avatar", Access: actor, Class: write, Body: form.Upload, Handle: h.setAvatar},
		{Method: "DELETE", Path: "/users/{login}/avatar", Access: actor, Class: write, ForAdmins: true, Handle: h.removeAvatar},
	}
}

func (h *handler) getAvatar(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	viewer := r.Caller
	if signature := r.Params.Text(post.SignatureParam); signature != "" {
		if viewer, err = h.Posts.AvatarViewer(r.Context(), signature, login); err != nil {
			return err
		}
	}
	version := r.PathText("version")
	avatar, err := h.Accounts.Avatar(r.Context(), viewer, login, version)
	if err != nil {
		return err
	}
	if avatar.IsPublic {
		w.Header().Set("Cache-Control", "public, "+imageMaxAge)
	}
	w.Header().Set("Etag", `"`+version+`"`)
	http.ServeContent(w, r.Request, "", time.Time{}, bytes.NewReader(avatar.Data))
	return nil
}

func (h *handler) setAvatar(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	if sent := len(r.Params.Texts(form.ImageParam)); sent > 1 {
		return blog.Errorf(blog.InvalidParameter, "an avatar is one image, and %d were sent", sent)
	}
	upload, err := r.Params.File(form.ImageParam)
	if err != nil {
		return err
	}
	return noContent(w, h.Accounts.SetAvatar(r.Context(), r.Caller, login, upload))
}

func (h *handler) removeAvatar(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	return noContent(w, h.Accounts.RemoveAvatar(r.Context(), r.Caller, login))
}
