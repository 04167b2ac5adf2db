package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/download"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/words"
)

const adminPath = "/app/admin"

func (h *handler) adminRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: adminPath, Access: actor, Class: read, Handle: h.showAdmin},
		{Method: "GET", Path: adminPath + "/archive", Access: actor, Class: write, Handle: download.Archive(h.Config)},
		{Method: "GET", Path: adminPath + "/audit", Access: actor, Class: read, Handle: h.show(h.auditPage)},
		{Method: "POST", Path: "/app/people/{login}/suspend", Access: actor, Class: write, Handle: h.setSuspended(true, "suspended")},
		{Method: "POST", Path: "/app/people/{login}/reinstate", Access: actor, Class: write, Handle: h.setSuspended(false, "reinstated")},
		{Method: "GET", Path: invitesPath, Access: actor, Class: read, Handle: h.show(h.invitesPage)},
		{Method: "POST", Path: invitesPath + "/new", Access: actor, Class: write, Handle: h.invite},
		{Method: "GET", Path: invitesPath + "/{invite}", Access: actor, Class: read, Handle: h.show(h.invitationPage)},
		{Method: "POST", Path: invitesPath + "/{invite}/revoke", Access: actor, Class: write, Handle: h.revokeInvite},
	}
}

// showAdmin takes a moderator, to whom the site's activity is not shown, to what waits for them.
func (h *handler) showAdmin(w http.ResponseWriter, r *route.Request) error {
	if r.Caller.Role != blog.Moderator {
		return h.show(h.activityPage)(w, r)
	}
	switch waiting := h.queuesOf(r); {
	case waiting.Posts > 0:
		return seeOther(w, reviewPath)
	case waiting.Applicants > 0:
		return seeOther(w, applicantsPath)
	}
	return seeOther(w, reportsPath)
}

// confirmNear is confirmAt for an action that an admin's pages offer too, and that comes back to those.
func confirmNear(w http.ResponseWriter, r *route.Request, path, done string) error {
	if from, err := url.Parse(here(r)); err == nil && strings.HasPrefix(from.Path, adminPath+"/") {
		query := from.Query()
		query.Set(doneParam, done)
		return seeOther(w, from.EscapedPath()+"?"+query.Encode())
	}
	return confirmAt(w, path, done)
}

func (h *handler) setSuspended(suspended bool, done string) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		login, err := r.PathLogin()
		if err != nil {
			return err
		}
		if err := h.Accounts.SetSuspended(r.Context(), r.Caller, login, suspended); err != nil {
			return err
		}
		return confirmNear(w, r, profilePath(login), done)
	}
}

// storage is a user's usage as the templates see it.
type storage struct{ post.Usage }

func (s storage) Summary() words.Text {
	posts := words.New("%d posts", s.Posts)
	if s.Quota > 0 {
		return words.New("%s, %s of %s", posts, words.Size(s.Bytes), words.Size(s.Quota))
	}
	return words.Join(", ", posts, words.Size(s.Bytes))
}

func (s settings) Storage() (storage, error) {
	usage, err := s.h.Posts.Usage(s.r.Context(), s.r.Caller, s.r.Caller.Login)
	return storage{usage}, err
}
