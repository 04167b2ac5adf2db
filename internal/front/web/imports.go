package web

import (
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
	"github.com/img2web/img2web/internal/words"
)

const importsPath = "/app/imports"

func (h *handler) importRoutes() []route.Route {
	const one = importsPath + "/{import}"
	return []route.Route{
		{Method: "POST", Path: "/app/import", Access: actor, Class: write, Body: form.Streamed, Handle: h.startImport},
		{Method: "GET", Path: importsPath, Access: actor, Class: read, Handle: h.show(h.importsPage)},
		{Method: "GET", Path: one, Access: actor, Class: read, Handle: h.show(h.importPage)},
		{Method: "POST", Path: one + "/publish", Access: actor, Class: write, Handle: h.publishImport},
		{Method: "POST", Path: one + "/undo", Access: actor, Class: write, Handle: h.undoImport},
	}
}

// importing is the caller's latest import, and the form for the next.
type importing struct {
	jobs.Status
	MaxBytes int64
	// Kept is what stands of it, and HasAny means that this or an earlier one has posts.
	Kept   blog.ImportCount
	HasAny bool
}

func (s settings) Import() (importing, error) {
	status, err := s.h.Imports.Status(s.r.Context(), s.r.Caller.Login)
	if err != nil {
		return importing{}, err
	}
	shown := importing{Status: status, MaxBytes: s.h.Imports.Limit()}
	// This is asked for every second while an import runs, and each new post would have all the others read again.
	if status.State == jobs.Running {
		return shown, nil
	}
	imports, err := s.h.Imports.List(s.r.Context(), s.r.Caller.Login)
	if i := slices.IndexFunc(imports, func(each blog.ImportCount) bool { return each.ID == status.ID }); i >= 0 {
		shown.Kept = imports[i]
	}
	shown.HasAny = len(imports) > 0
	return shown, err
}

// UnnamedFailures is how many more there were than the status names.
func (i importing) UnnamedFailures() int { return i.Failed - len(i.Failures) }

func (h *handler) startImport(w http.ResponseWriter, r *route.Request) error {
	if _, err := upload.Import(w, r, h.Imports, blog.OnlyMe); err != nil {
		return h.refusedSetting(r, err)
	}
	return seeOther(w, settingsPath+"#import")
}

func (h *handler) importsPage(r *route.Request) (page, error) {
	imports, err := h.Imports.List(r.Context(), r.Caller.Login)
	return page{Template: "imports", Title: words.New("Your imports"), Section: "settings", Data: imports}, err
}

// review is an import's page.
type review struct {
	blog.ImportCount
	IsRunning bool
	Grid      stream
}

func (r review) Path() string { return importsPath + "/" + r.ID.String() }

func (review) Default() blog.Visibility { return blog.Public }

func (h *handler) importPage(r *route.Request) (page, error) {
	id, err := r.PathID("import")
	if err != nil {
		return page{}, err
	}
	var shown review
	if shown.ImportCount, shown.IsRunning, err = h.Imports.Find(r.Context(), r.Caller.Login, id); err != nil {
		return page{}, err
	}
	query, err := pageQuery(r, 2*postsPerGrid)
	if err != nil {
		return page{}, err
	}
	found, err := h.Imports.Posts(r.Context(), r.Caller, id, query)
	shown.Grid = newStream(query, found, h.cardsBy(r, r.Caller, found.Posts...))
	return page{Template: "import", Title: words.New("Your import"), Section: "settings", Data: shown}, err
}

func (h *handler) publishImport(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("import")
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
	return confirmAt(w, importsPath+"/"+id.String(), "publishing")
}

func (h *handler) undoImport(w http.ResponseWriter, r *route.Request) error {
	id, err := r.PathID("import")
	if err != nil {
		return err
	}
	if err := h.Imports.Undo(r.Context(), r.Caller.Login, id); err != nil {
		return err
	}
	return confirmAt(w, importsPath, "undoing")
}
