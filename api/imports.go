package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
)

func (h *handler) importRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: "/import", Access: actor, Class: write, Body: form.Streamed, Handle: h.startImport},
		{Method: "GET", Path: "/import", Access: actor, Class: read, Handle: h.getImport},
	}
}

func (h *handler) startImport(w http.ResponseWriter, r *route.Request) error {
	status, err := upload.Import(w, r, h.Imports)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/import")
	return writeJSON(w, http.StatusAccepted, status)
}

func (h *handler) getImport(w http.ResponseWriter, r *route.Request) error {
	status, err := h.Imports.Status(r.Context(), r.Caller.Login)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, status)
}
