package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/download"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/words"
)

const domainsPath = adminPath + "/domains"

func (h *handler) federationRoutes() []route.Route {
	if h.Federation == nil {
		return nil
	}
	return []route.Route{
		{Method: "GET", Path: domainsPath, Access: actor, Class: read, Handle: h.show(h.domainsPage)},
		{Method: "POST", Path: domainsPath, Access: actor, Class: write, Handle: h.setDomain},
		{Method: "GET", Path: "/app/subscriptions.csv", Access: actor, Class: write, Handle: download.Follows(h.Config)},
		{Method: "POST", Path: settingsPath + "/follows", Access: actor, Class: write, Body: form.Streamed, Handle: h.followAll},
		{Method: "POST", Path: settingsPath + "/alias", Access: actor, Class: write, Handle: h.expectMove},
		{Method: "POST", Path: settingsPath + "/move", Access: actor, Class: write, Handle: h.move},
	}
}

// Federates reports whether the site does.
func (f frame) Federates() bool { return f.h.Federation != nil }

type domains struct {
	All         []federation.Domain
	IsAllowList bool
	// Typed is a domain that was refused.
	Typed string
}

func (h *handler) domainsPage(r *route.Request) (page, error) {
	all, err := blog.Collect(h.Domains.List(r.Context(), r.Caller, ""))
	shown := domains{All: all, IsAllowList: h.Domains.IsAllowList(), Typed: r.Params.Word("host")}
	return page{Template: "domains", Title: words.New("Servers"), Section: "admin", Data: shown}, err
}

func (h *handler) setDomain(w http.ResponseWriter, r *route.Request) (refusal error) {
	if host, policy := r.Params.Word("host"), r.Params.Word("policy"); policy == "clear" {
		refusal = h.Domains.Clear(r.Context(), r.Caller, host)
	} else {
		refusal = h.Domains.Set(r.Context(), r.Caller, host, policy)
	}
	if refusal == nil {
		return confirmAt(w, domainsPath, "saved")
	}
	shown, err := h.domainsPage(r)
	if err != nil {
		return err
	}
	return refusedForm{refusal, shown}
}

// elsewhere is the section of the settings on other servers.
type elsewhere struct {
	Address string
	federation.Moves
}

// Elsewhere is nil on a site that does not federate.
func (s settings) Elsewhere() (*elsewhere, error) {
	if s.h.Federation == nil {
		return nil, nil
	}
	moves, err := s.h.Federation.Moves(s.r.Context(), s.r.Caller)
	return &elsewhere{"@" + s.h.Federation.AddressOf(s.r.Caller.Login), moves}, err
}

func (h *handler) followAll(w http.ResponseWriter, r *route.Request) error {
	if _, err := upload.Follows(w, r, h.Federation); err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "following")
}

func (h *handler) expectMove(w http.ResponseWriter, r *route.Request) error {
	if err := h.Federation.Expect(r.Context(), r.Caller, r.Params.Word("from")); err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}

func (h *handler) move(w http.ResponseWriter, r *route.Request) error {
	err := h.confirmGraveStep(w, r, r.Caller.Login)
	if err == nil {
		err = h.Federation.Move(r.Context(), r.Caller, r.Params.Word("to"))
	}
	if err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "moving")
}
