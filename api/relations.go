package api

import (
	"context"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

func (h *handler) relationRoutes() []route.Route {
	const subscribe, react = ratelimit.Subscribe, ratelimit.React
	return []route.Route{
		{Method: "GET", Path: "/requests", Access: actor, Class: read, Handle: h.callersList(blog.Request.To)},
		{Method: "POST", Path: "/requests/{login}", Access: actor, Class: subscribe, Handle: towardsPathUser(h.Relations.Approve)},
		{Method: "DELETE", Path: "/requests/{login}", Access: actor, Class: subscribe, Handle: towardsPathUser(h.Relations.Decline)},
		{Method: "DELETE", Path: "/users/{login}/followers/{follower}", Access: actor, Class: subscribe, Handle: h.removeFollower},

		{Method: "GET", Path: "/blocks", Access: actor, Class: read, Handle: h.callersList(blog.Block.From)},
		{Method: "PUT", Path: "/blocks/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Block)},
		{Method: "DELETE", Path: "/blocks/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Unblock)},
		{Method: "GET", Path: "/mutes", Access: actor, Class: read, Handle: h.callersList(blog.Mute.From)},
		{Method: "PUT", Path: "/mutes/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Mute)},
		{Method: "DELETE", Path: "/mutes/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Unmute)},

		{Method: "GET", Path: "/bells", Access: actor, Class: read, Handle: h.callersList(blog.Bell.From)},
		{Method: "PUT", Path: "/bells/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Ring)},
		{Method: "DELETE", Path: "/bells/{login}", Access: actor, Class: react, Handle: towardsPathUser(h.Relations.Silence)},
	}
}

func (h *handler) callersList(listOf func(owner blog.Login) blog.List) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		return h.writeRelated(w, r, listOf(r.Caller.Login))
	}
}

// towardsPathUser serves something that the caller does to the user whom the path names.
func towardsPathUser(act func(ctx context.Context, caller, other blog.Login) error) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		other, err := r.PathLogin()
		if err != nil {
			return err
		}
		return noContent(w, act(r.Context(), r.Caller.Login, other))
	}
}

func (h *handler) removeFollower(w http.ResponseWriter, r *route.Request) error {
	owner, err := r.PathLogin()
	if err != nil {
		return err
	}
	follower, err := blog.NamedLogin(r.PathText("follower"), blog.NotFound)
	if err != nil {
		return err
	}
	return noContent(w, h.Relations.RemoveFollower(r.Context(), r.Caller, owner, follower))
}
