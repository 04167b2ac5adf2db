package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
)

const (
	adminPath      = "/app/admin"
	membersPath    = adminPath + "/members"
	membersPerPage = 30
)

func (h *handler) adminRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: adminPath, Access: actor, Class: read, Handle: h.show(h.activityPage)},
		{Method: "GET", Path: membersPath, Access: actor, Class: read, Handle: h.show(h.membersPage)},
		{Method: "POST", Path: "/app/people/{login}/suspend", Access: actor, Class: write, Handle: h.setSuspended(true, "suspended")},
		{Method: "POST", Path: "/app/people/{login}/reinstate", Access: actor, Class: write, Handle: h.setSuspended(false, "reinstated")},
		{Method: "GET", Path: invitesPath, Access: actor, Class: read, Handle: h.show(h.invitesPage)},
		{Method: "POST", Path: invitesPath + "/new", Access: actor, Class: write, Handle: h.invite},
		{Method: "GET", Path: invitesPath + "/{invite}", Access: actor, Class: read, Handle: h.show(h.invitationPage)},
		{Method: "POST", Path: invitesPath + "/{invite}/revoke", Access: actor, Class: write, Handle: h.revokeInvite},
	}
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

func (s storage) String() string {
	used := humanize.IBytes(uint64(s.Bytes))
	if s.Quota > 0 {
		used += " of " + humanize.IBytes(uint64(s.Quota))
	}
	return english.Plural(int(s.Posts), "post", "") + ", " + used
}

func (s settings) Storage() (storage, error) {
	usage, err := s.h.Posts.Usage(s.r.Context(), s.r.Caller, s.r.Caller.Login)
	return storage{usage}, err
}

// memberList is one page of the members who match a search.
type memberList struct {
	Search, Next string
	Members      []member
}

type member struct {
	contact
	Storage storage
}

// foundMembers returns those whom an admin has searched for, or else all.
func (h *handler) foundMembers(r *route.Request, search string, after blog.Login, limit int) (users []blog.User, _ error) {
	if search != "" {
		return h.Discovery.Members(r.Context(), r.Caller, search, after, limit)
	}
	if err := r.Caller.CheckAdmin(); err != nil {
		return nil, err
	}
	for user, err := range h.Accounts.All(r.Context(), r.Caller, after) {
		if err != nil {
			return nil, err
		}
		if users = append(users, user); len(users) == limit {
			break
		}
	}
	return users, nil
}

func (h *handler) membersPage(r *route.Request) (page, error) {
	found := memberList{Search: r.Params.Word("q")}
	after, err := r.Params.AfterLogin()
	if err != nil {
		return page{}, err
	}
	users, err := h.foundMembers(r, found.Search, after, membersPerPage+1)
	if err != nil {
		return page{}, err
	}
	for _, user := range users {
		if len(found.Members) == membersPerPage {
			found.Next = "?" + url.Values{"q": {found.Search}, "after": {string(found.Members[membersPerPage-1].Login)}}.Encode()
			break
		}
		usage, err := h.Posts.Usage(r.Context(), r.Caller, user.Login)
		if err != nil {
			return page{}, err
		}
		found.Members = append(found.Members, member{contact{person: person{user}, IsCaller: user.Login == r.Caller.Login, Visit: h.visitOf(r)}, storage{usage}})
	}
	return page{Template: "members", Title: "Members", Section: "admin", Data: found}, nil
}
