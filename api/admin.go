package api

import (
	"net/http"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

func (h *handler) adminRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: "/invites", Access: actor, Class: write, ForAdmins: true, Handle: h.createInvite},
		{Method: "GET", Path: "/invites", Access: actor, Class: read, ForAdmins: true, Handle: h.listInvites},
		{Method: "DELETE", Path: "/invites/{id}", Access: actor, Class: write, ForAdmins: true, Handle: h.revokeInvite},
		{Method: "POST", Path: "/users/{login}/reset", Access: actor, Class: write, ForAdmins: true, Handle: h.offerReset},
		{Method: "POST", Path: "/reset", Access: anyone, Class: ratelimit.Signup, Handle: h.reset},

		{Method: "PUT", Path: "/users/{login}/suspension", Access: actor, Class: write, ForAdmins: true, Handle: h.setSuspended(true)},
		{Method: "DELETE", Path: "/users/{login}/suspension", Access: actor, Class: write, ForAdmins: true, Handle: h.setSuspended(false)},
		{Method: "GET", Path: "/users/{login}/usage", Access: actor, Class: read, ForAdmins: true, Handle: h.getUsage},

		{Method: "POST", Path: "/reports", Access: actor, Class: ratelimit.Report, OtherUser: "username", Handle: h.createReport},
		{Method: "GET", Path: "/reports", Access: actor, Class: read, ForAdmins: true, Handle: h.listReports},
		{Method: "DELETE", Path: "/reports/{id}", Access: actor, Class: write, ForAdmins: true, Handle: h.settleReport},
		{Method: "GET", Path: "/reports/{id}/images/{n}", Access: actor, Class: read, Cookie: true, ForAdmins: true, Handle: h.getEvidence},
	}
}

func (h *handler) setSuspended(suspended bool) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		login, err := r.PathLogin()
		if err != nil {
			return err
		}
		return noContent(w, h.Accounts.SetSuspended(r.Context(), r.Caller, login, suspended))
	}
}

func (h *handler) getUsage(w http.ResponseWriter, r *route.Request) error {
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	usage, err := h.Posts.Usage(r.Context(), r.Caller, login)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, usage)
}
