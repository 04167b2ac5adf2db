package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/download"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
	"github.com/img2web/img2web/internal/service/federation"
)

func (h *handler) federationRoutes() []route.Route {
	if h.Federation == nil {
		return nil
	}
	return []route.Route{
		{Method: "GET", Path: "/domains", Access: actor, Class: read, ForAdmins: true, Handle: h.listDomains},
		{Method: "PUT", Path: "/domains/{host}", Access: actor, Class: write, ForAdmins: true, Handle: h.setDomain},
		{Method: "DELETE", Path: "/domains/{host}", Access: actor, Class: write, ForAdmins: true, Handle: h.clearDomain},
		{Method: "GET", Path: "/subscriptions.csv", Access: actor, Class: write, Handle: download.Follows(h.Config)},
		{Method: "POST", Path: "/subscriptions.csv", Access: actor, Class: write, Body: form.Streamed, Handle: h.followAll},
		{Method: "GET", Path: "/move", Access: actor, Class: read, Handle: h.getMoves},
		{Method: "PUT", Path: "/move", Access: actor, Class: write, Scope: route.NoApp, Handle: h.expectMove},
		{Method: "POST", Path: "/move", Access: actor, Class: write, Scope: route.NoApp, Handle: h.move},
	}
}

func (h *handler) listDomains(w http.ResponseWriter, r *route.Request) error {
	return writeList(w, r, h.Domains.List(r.Context(), r.Caller, r.Params.Word("after")), func(domain federation.Domain) (any, string) { return domain, domain.Host })
}

func (h *handler) setDomain(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Domains.Set(r.Context(), r.Caller, r.PathText("host"), r.Params.Text("policy")))
}

func (h *handler) clearDomain(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Domains.Clear(r.Context(), r.Caller, r.PathText("host")))
}

func (h *handler) followAll(w http.ResponseWriter, r *route.Request) error {
	count, err := upload.Follows(w, r, h.Federation)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusAccepted, map[string]int{"people": count})
}

type movesJSON struct {
	Address string     `json:"address"`
	From    blog.Login `json:"from"`
	To      blog.Login `json:"to"`
}

func (h *handler) getMoves(w http.ResponseWriter, r *route.Request) error {
	moves, err := h.Federation.Moves(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, movesJSON{Address: h.Federation.AddressOf(r.Caller.Login), From: moves.From.Login, To: moves.To.Login})
}

func (h *handler) expectMove(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Federation.Expect(r.Context(), r.Caller, r.Params.Word("from")))
}

func (h *handler) move(w http.ResponseWriter, r *route.Request) error {
	return noContent(w, h.Federation.Move(r.Context(), r.Caller, r.Params.Word("to")))
}
