package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

func (h *handler) teamRoutes() []route.Route {
	routes := []route.Route{
		{Method: "GET", Path: "/review", Class: read, Handle: h.listHeld},
		{Method: "POST", Path: "/review/{login}/{id}", Class: ratelimit.React, Handle: h.release},
		{Method: "DELETE", Path: "/review/{login}/{id}", Class: ratelimit.React, Handle: h.reject},
		{Method: "GET", Path: "/applicants", Class: read, Handle: h.listApplicants},
		{Method: "POST", Path: "/applicants/{login}", Class: ratelimit.React, Handle: answerApplicant(h.Accounts.AdmitApplicant)},
		{Method: "DELETE", Path: "/applicants/{login}", Class: ratelimit.React, Handle: answerApplicant(h.Accounts.DeclineApplicant)},
		{Method: "PUT", Path: "/users/{login}/role", Class: write, Handle: h.setRole},
		{Method: "GET", Path: "/bindings", Class: read, Handle: h.getBinding},
		{Method: "GET", Path: "/audit", Class: read, Handle: h.listActs},
		{Method: "PUT", Path: "/about", Class: write, Handle: h.setAbout},
	}
	for i := range routes {
		routes[i].Access, routes[i].ForAdmins = actor, true
	}
	return append(routes, route.Route{Method: "GET", Path: "/about", Access: anyone, Class: read, HasPage: true, Handle: h.getAbout})
}

func (h *handler) listHeld(w http.ResponseWriter, r *route.Request) error {
	return h.writePage(w, r, func(query blog.PageQuery) (blog.Page, error) { return h.Posts.Held(r.Context(), r.Caller, query) })
}

func (h *handler) release(w http.ResponseWriter, r *route.Request) error {
	ref, err := r.PathRef()
	if err != nil {
		return err
	}
	var seenAs *time.Time
	if typed := r.Params.Optional("edited_at"); typed != nil {
		if seenAs, err = parseEditedAt(strings.TrimSpace(*typed)); err != nil {
			return err
		}
	}
	return noContent(w, h.Posts.Release(r.Context(), r.Caller, ref, seenAs))
}

// parseEditedAt reads a post's edited_at, which is empty until it is edited.
func parseEditedAt(typed string) (*time.Time, error) {
	if typed == "" {
		return &time.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, typed)
	if err != nil {
		return nil, blog.Errorf(blog.InvalidParameter, "edited_at must be as the post has it, not %.40q", typed)
	}
	return &at, nil
}

func (h *handler) reject(w http.ResponseWriter, r *route.Request) error {
	ref, err := r.PathRef()
	if err != nil {
		return err
	}
	return noContent(w, h.Posts.Reject(r.Context(), r.Caller, ref))
}

type applicantJSON struct {
	Login     blog.Login `json:"login"`
	Reason    string     `json:"reason"`
	AppliedAt string     `json:"applied_at"`
}

func (h *handler) listApplicants(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	return writeList(w, r, h.Accounts.Applicants(r.Context(), r.Caller, after), func(a blog.Application) (any, string) {
		return applicantJSON{Login: a.Login, Reason: a.Reason, AppliedAt: a.ID.Time().Format(millisecondsUTC)}, a.ID.String()
	})
}

func answerApplicant(answer func(context.Context, blog.User, blog.Login) error) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		login, err := r.PathLogin()
		if err != nil {
			return err
		}
		return noContent(w, answer(r.Context(), r.Caller, login))
	}
}

func (h *handler) setRole(w http.ResponseWriter, r *route.Request) error {
	if err := r.Caller.CheckAdmin(); err != nil {
		return err
	}
	login, err := r.PathLogin()
	if err != nil {
		return err
	}
	role, err := blog.ParseRole(r.Params.Text("role"))
	if err != nil {
		return err
	}
	return noContent(w, h.Accounts.SetRole(r.Context(), r.Caller, login, role))
}

func (h *handler) getBinding(w http.ResponseWriter, r *route.Request) error {
	login, err := h.Accounts.BoundLogin(r.Context(), r.Caller, r.Params.Word("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, loginJSON{Login: login})
}

type actJSON struct {
	At       string      `json:"at"`
	Login    string      `json:"login"`
	Action   blog.Action `json:"action"`
	Username blog.Login  `json:"username"`
	Detail   string      `json:"detail"`
}

func (h *handler) listActs(w http.ResponseWriter, r *route.Request) error {
	after, err := r.Params.ID("after")
	if err != nil {
		return err
	}
	return writeList(w, r, h.Audit.Acts(r.Context(), r.Caller, after), func(act blog.Act) (any, string) {
		return actJSON{At: act.ID.Time().Format(millisecondsUTC), Login: act.By, Action: act.Action, Username: act.Subject, Detail: act.Detail}, act.ID.String()
	})
}
