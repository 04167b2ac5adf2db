package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
)

func (h *handler) uploadRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: "/uploads", Access: actor, Class: write, Body: form.Media, Handle: h.addUpload},
		{Method: "GET", Path: "/uploads/{id}", Access: actor, Class: read, Handle: h.getUpload},
		{Method: "DELETE", Path: "/uploads/{id}", Access: actor, Class: write, Handle: h.discardUpload},
		{Method: "GET", Path: upload.PicturesPath + "{login}/{name}", Access: anyone, Class: read, Handle: upload.SendPicture(h.Uploads)},
	}
}

func (h *handler) addUpload(w http.ResponseWriter, r *route.Request) error {
	if err := r.Params.CheckKnown(form.ImageParam, form.AltParam, form.MotionParam, "login"); err != nil {
		return err
	}
	picture, err := upload.AddPicture(r, h.Services)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, picture)
}

func (h *handler) getUpload(w http.ResponseWriter, r *route.Request) error {
	picture, err := upload.FindPicture(r, h.Services)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, picture)
}

func (h *handler) discardUpload(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	return noContent(w, blog.IgnoreNotFound(h.Uploads.Discard(r.Context(), r.Caller.Login, id)))
}
