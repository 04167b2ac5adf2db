package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
)

func (h *handler) importRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: "/import", Access: actor, Class: write, Body: form.Streamed, Handle: h.startImport},
		{Method: "GET", Path: "/import", Access: actor, Class: read, Handle: h.getImport},
		{Method: "DELETE", Path: "/import", Access: actor, Class: write, Handle: h.undoImport},
		{Method: "POST", Path: "/import/publish", Access: actor, Class: write, Handle: h.publishImport},
		{Method: "GET", Path: "/imports", Access: actor, Class: read, Handle: h.listImports},
		{Method: "GET", Path: "/imports/{import}/posts", Access: actor, Class: read, Handle: h.importedPosts},
	}
}

func (h *handler) startImport(w http.ResponseWriter, r *route.Request) error {
	status, err := upload.Import(w, r, h.Imports, blog.Public)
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

func (h *handler) undoImport(w http.ResponseWriter, r *route.Request) error {
	if err := r.Params.CheckKnown("id", "login"); err != nil {
		return err
	}
	id, err := r.Params.ID("id")
	if err != nil {
		return err
	}
	return noContent(w, h.Imports.Undo(r.Context(), r.Caller.Login, id))
}

func (h *handler) publishImport(w http.ResponseWriter, r *route.Request) error {
	if err := r.Params.CheckKnown("id", form.VisibilityParam, "login"); err != nil {
		return err
	}
	id, err := r.Params.ID("id")
	if err != nil {
		return err
	}
	visibility, err := blog.ParseVisibility(r.Params.Text(form.VisibilityParam))
	if err != nil {
		return err
	}
	if err := h.Imports.Publish(r.Context(), r.Caller.Login, id, visibility); err != nil {
		return err
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}

type importJSON struct {
	blog.ImportCount
	ImportedAt string `json:"imported_at"`
}

func (h *handler) listImports(w http.ResponseWriter, r *route.Request) error {
	imports, err := h.Imports.List(r.Context(), r.Caller.Login)
	if err != nil {
		return err
	}
	shown := make([]importJSON, len(imports))
	for i, each := range imports {
		shown[i] = importJSON{each, each.ID.Time().Format(millisecondsUTC)}
	}
	return writeJSON(w, http.StatusOK, shown)
}

func (h *handler) importedPosts(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("import")
	if err != nil {
		return err
	}
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Imports.Posts(r.Context(), r.Caller, id, query)
	})
}
