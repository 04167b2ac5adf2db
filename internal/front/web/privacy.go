package web

import (
	"context"
	"iter"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

func (h *handler) privacyRoutes() []route.Route {
	routes := []route.Route{
		{Method: "POST", Path: settingsPath + "/privacy", Access: actor, Class: write, Handle: h.setPrivate},
		{Method: "GET", Path: "/app/requests", Access: actor, Class: read, Handle: h.show(h.ownListPage("requests", words.New("Requests"), blog.Request.To))},
		{Method: "GET", Path: "/app/blocks", Access: actor, Class: read, Handle: h.show(h.ownListPage("blocked", words.New("Blocked"), blog.Block.From))},
		{Method: "GET", Path: "/app/mutes", Access: actor, Class: read, Handle: h.show(h.ownListPage("muted", words.New("Muted"), blog.Mute.From))},
	}
	for _, action := range []struct {
		name  string
		class ratelimit.Class
		do    func(ctx context.Context, caller, other blog.Login) error
	}{
		{"approve", ratelimit.Subscribe, h.Relations.Approve},
		{"decline", ratelimit.Subscribe, h.Relations.Decline},
		{"remove", ratelimit.Subscribe, h.removeFollower},
		{"block", ratelimit.React, h.Relations.Block},
		{"unblock", ratelimit.React, h.Relations.Unblock},
		{"mute", ratelimit.React, h.Relations.Mute},
		{"unmute", ratelimit.React, h.Relations.Unmute},
		{"ring", ratelimit.React, h.Relations.Ring},
		{"silence", ratelimit.React, h.Relations.Silence},
	} {
		routes = append(routes, route.Route{Method: "POST", Path: "/app/people/{login}/" + action.name, Access: actor, Class: action.class, Handle: towardsPathUser(action.do)})
	}
	return routes
}

func (h *handler) removeFollower(ctx context.Context, owner, follower blog.Login) error {
	return h.Relations.RemoveFollower(ctx, blog.User{Login: owner}, owner, follower)
}

func (h *handler) setPrivate(w http.ResponseWriter, r *route.Request) error {
	private, err := r.Params.Flag("private")
	if err == nil {
		_, err = h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, account.ProfileEdit{Private: private})
	}
	if err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}

func (h *handler) ownListPage(tab string, title words.Text, listOf func(owner blog.Login) blog.List) func(*route.Request) (page, error) {
	return func(r *route.Request) (page, error) {
		people, err := h.listPeople(r, h.plainEntryOf, func(ctx context.Context, viewer blog.User, after blog.Login) iter.Seq2[blog.User, error] {
			return h.Relations.List(ctx, viewer, listOf(viewer.Login), after)
		})
		return page{Template: "own-list", Title: title, Tab: tab, Section: "settings", Data: people}, err
	}
}

// step is a button that posts at once, as the "step" template sees one.
type step struct {
	Visit         visit
	Action, Label string
	// Whom tells a screen reader one such button from the next.
	Whom string
}

func (c contact) Step(action, label string) step {
	return step{c.Visit, c.AppPath() + "/" + action, label, c.Name()}
}

// PostsToShow is how many posts the caller's account would show to more people by going public.
func (s settings) PostsToShow() (int, error) {
	usage, err := s.h.Posts.Usage(s.r.Context(), s.r.Caller, s.r.Caller.Login)
	return usage.ByVisibility[blog.Public] + usage.ByVisibility[blog.Unlisted], err
}
