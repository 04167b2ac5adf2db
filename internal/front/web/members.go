package web

import (
	"context"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	membersPath    = adminPath + "/members"
	membersPerPage = 30
)

func (h *handler) memberRoutes() []route.Route {
	suspend := func(ctx context.Context, actor blog.User, login blog.Login) error {
		return h.Accounts.SetSuspended(ctx, actor, login, true)
	}
	give := func(role blog.Role) bulkAction {
		return bulkAction{onLogin(func(ctx context.Context, actor blog.User, login blog.Login) error {
			return h.Accounts.SetRole(ctx, actor, login, role)
		}), "roles"}
	}
	actions := map[string]bulkAction{"suspend": {onLogin(suspend), "many-suspended"}, "member": give(blog.Member), "moderator": give(blog.Moderator)}
	return []route.Route{
		{Method: "GET", Path: membersPath, Access: actor, Class: read, Handle: h.show(h.membersPage)},
		{Method: "POST", Path: membersPath, Access: actor, Class: write, Lists: []string{chosenParam}, Handle: forChosen(membersPath, actions)},
		{Method: "GET", Path: membersPath + "/{login}", Access: actor, Class: read, Handle: h.show(h.memberPage)},
		{Method: "POST", Path: membersPath + "/{login}/promote", Access: actor, Class: write, Handle: h.asConfirmedAdmin(h.promote, "roles")},
		{Method: "POST", Path: membersPath + "/{login}/delete", Access: actor, Class: write, Handle: h.asConfirmedAdmin(h.Accounts.Delete, "member-deleted")},
	}
}

// memberList is one page of the members who match a search.
type memberList struct {
	Search  string
	IsStaff bool
	Members []member
	Next    string
}

type member struct {
	contact
	// Storage is for an admin.
	Storage *storage
}

// foundMembers returns those whom a moderator has asked for, or else all.
func (h *handler) foundMembers(r *route.Request, asked memberList) (users []blog.User, hasMore bool, _ error) {
	if err := r.Caller.CheckModerator(); err != nil {
		return nil, false, err
	}
	after, err := r.Params.AfterLogin()
	switch {
	case err != nil:
		return nil, false, err
	case asked.IsStaff:
		users, err = h.Accounts.Staff(r.Context(), r.Caller)
		return users, false, err
	case asked.Search != "":
		users, err = h.Discovery.Members(r.Context(), r.Caller, asked.Search, after, membersPerPage+1)
		return users[:min(len(users), membersPerPage)], len(users) > membersPerPage, err
	}
	return firstOf(h.Accounts.All(r.Context(), r.Caller, after), membersPerPage)
}

func (h *handler) membersPage(r *route.Request) (page, error) {
	found := memberList{Search: r.Params.Word("q"), IsStaff: r.Params.Word("staff") != ""}
	users, hasMore, err := h.foundMembers(r, found)
	if err != nil {
		return page{}, err
	}
	if hasMore {
		found.Next = "?" + url.Values{"q": {found.Search}, "after": {string(users[len(users)-1].Login)}}.Encode()
	}
	for _, user := range users {
		shown, err := h.memberOf(r, user)
		if err != nil {
			return page{}, err
		}
		found.Members = append(found.Members, shown)
	}
	return page{Template: "members", Title: words.New("Members"), Section: "admin", Data: found}, nil
}

func (h *handler) memberOf(r *route.Request, user blog.User) (member, error) {
	shown := member{contact: contact{person: person{user}, IsCaller: user.Login == r.Caller.Login, Visit: h.visitOf(r)}}
	if !r.Caller.IsAdmin() {
		return shown, nil
	}
	usage, err := h.Posts.Usage(r.Context(), r.Caller, user.Login)
	shown.Storage = &storage{usage}
	return shown, err
}

// ManagePath has the steps that cannot be taken back.
func (m member) ManagePath() string { return membersPath + "/" + url.PathEscape(string(m.Login)) }

func (h *handler) memberPage(r *route.Request) (page, error) {
	if err := r.Caller.CheckAdmin(); err != nil {
		return page{}, err
	}
	user, err := h.pathUser(r)
	if err != nil {
		return page{}, err
	}
	shown, err := h.memberOf(r, user)
	return page{Template: "member", Title: words.New("Members"), Section: "admin", Data: shown}, err
}

func (h *handler) promote(ctx context.Context, actor blog.User, login blog.Login) error {
	return h.Accounts.SetRole(ctx, actor, login, blog.Admin)
}

// asConfirmedAdmin serves a step on the member of the path, for which an admin must confirm who they are.
func (h *handler) asConfirmedAdmin(act func(context.Context, blog.User, blog.Login) error, done string) handleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		again, err := h.memberPage(r)
		if err != nil {
			return err
		}
		login := again.Data.(member).Login
		if err := h.confirmGraveStep(w, r, login); err != nil {
			return refusedForm{err, again}
		}
		if err := act(r.Context(), r.Caller, login); err != nil {
			return refusedForm{err, again}
		}
		return confirmAt(w, membersPath, done)
	}
}
