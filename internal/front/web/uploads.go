package web

import (
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
)

// uploadsPath is where the posting form's script sends each picture. It answers as the API's /uploads does, but takes the cookie.
const uploadsPath = "/app/uploads"

func (h *handler) addUpload(w http.ResponseWriter, r *route.Request) error {
	picture, err := upload.AddPicture(r, h.Services)
	if err != nil {
		return err
	}
	return writePicture(w, http.StatusCreated, picture)
}

func (h *handler) getUpload(w http.ResponseWriter, r *route.Request) error {
	picture, err := upload.FindPicture(r, h.Services)
	if err != nil {
		return err
	}
	return writePicture(w, http.StatusOK, picture)
}

func writePicture(w http.ResponseWriter, status int, picture upload.Picture) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(picture)
}

func (h *handler) discardUpload(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("id")
	if err != nil {
		return err
	}
	if err := blog.IgnoreNotFound(h.Uploads.Discard(r.Context(), r.Caller.Login, id)); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
