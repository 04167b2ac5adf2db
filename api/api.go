// Package api is the REST front. openapi.yaml describes it.
package api

import (
	_ "embed"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/download"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

//go:embed openapi.yaml
var spec []byte

type handler struct {
	front.Config
	encoded      encodedPosts
	eventStreams *gate.Gate
	eventShares  *gate.Share[blog.Login]
}

const (
	actor, viewer, anyone = route.Actor, route.Viewer, route.Anyone
	read, write           = ratelimit.Read, ratelimit.Post
)

// Routes returns the API's routes, the busiest first.
func Routes(config front.Config) []route.Route {
	h := &handler{
		Config:       config,
		encoded:      newEncodedPosts(config),
		eventStreams: gate.New(gate.Config{Work: "with event streams", Capacity: maxEventStreams}),
		eventShares:  gate.NewShare[blog.Login](maxEventStreamsPerUser),
	}
	feed := []route.Route{{Method: "GET", Path: "/feed", Access: actor, Class: read, Handle: h.feed}}
	routes := slices.Concat(feed, h.imageRoutes(), h.coreRoutes(), h.uploadRoutes(), h.trashRoutes(), h.albumRoutes(),
		h.discoveryRoutes(), h.avatarRoutes(), h.reactionRoutes(), h.relationRoutes(), h.importRoutes(), h.adminRoutes(), h.teamRoutes(), h.federationRoutes())
	for i := range routes {
		routes[i].Lists, routes[i].Keys = append(routes[i].Lists, expandParam), true
	}
	return routes
}

func (h *handler) coreRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/users/{login}/posts", Access: viewer, Class: read, Handle: h.userPosts},
		{Method: "GET", Path: "/events", Access: actor, Class: read, Cookie: true, Handle: h.events},

		{Method: "POST", Path: "/post", Access: actor, Class: write, Body: form.Media, Lists: []string{form.UploadParam}, Handle: h.createPost},
		{Method: "GET", Path: "/posts/{login}/{id}", Access: viewer, Class: read, Handle: h.getPost},
		{Method: "PATCH", Path: "/posts/{login}/{id}", Access: actor, Class: write, Handle: h.editPost},
		{Method: "DELETE", Path: "/posts/{login}/{id}", Access: actor, Class: write, ForAdmins: true, Handle: h.deletePost},

		{Method: "POST", Path: "/subscribe", Access: actor, Class: ratelimit.Subscribe, OtherUser: "username", Handle: h.subscribe, Fail: failInText},
		{Method: "POST", Path: "/unsubscribe", Access: actor, Class: ratelimit.Subscribe, OtherUser: "username", Handle: h.unsubscribe, Fail: failInText},
		{Method: "GET", Path: "/users/{login}/subscriptions", Access: viewer, Class: read, Handle: h.pathUsersList(blog.Subscription.From)},
		{Method: "GET", Path: "/users/{login}/followers", Access: viewer, Class: read, Handle: h.pathUsersList(blog.Subscription.To)},

		{Method: "GET", Path: "/users", Access: viewer, Class: read, Handle: h.listUsers},
		{Method: "GET", Path: "/users/{login}", Access: viewer, Class: read, Handle: h.getProfile},
		{Method: "PATCH", Path: "/users/{login}", Access: actor, Class: write, Handle: h.editProfile},
		{Method: "DELETE", Path: "/users/{login}", Access: actor, Class: write, Scope: route.NoApp, ForAdmins: true, Handle: h.deleteAccount},
		{Method: "GET", Path: "/export", Access: actor, Class: write, Scope: route.NoApp, Handle: download.Export(h.Config)},
		{Method: "GET", Path: "/archive", Access: actor, Class: write, Scope: route.NoApp, ForAdmins: true, Handle: download.Archive(h.Config)},
		{Method: "GET", Path: "/memories", Access: actor, Class: read, Handle: h.memories},

		{Method: "POST", Path: "/users", Access: anyone, Class: read, Handle: h.signUp},
		{Method: "POST", Path: "/login", Access: anyone, Class: read, Handle: h.signIn},
		{Method: "POST", Path: "/logout", Access: actor, Class: read, Scope: route.NoApp, Handle: h.signOut},
		{Method: "POST", Path: "/password", Access: actor, Class: write, Scope: route.NoApp, Handle: h.changePassword},

		{Method: "GET", Path: "/stats", Access: actor, Class: read, ForAdmins: true, Handle: h.getStats},
		{Method: "DELETE", Path: "/stats", Access: actor, Class: write, ForAdmins: true, Handle: h.resetStats},
		{Method: "GET", Path: "/healthz", Access: anyone, Handle: alive},
		{Method: "GET", Path: "/readyz", Access: anyone, Handle: h.ready},
		{Method: "GET", Path: "/robots.txt", Access: anyone, Handle: h.robots},
		{Method: "GET", Path: "/openapi.yaml", Access: anyone, Handle: serveSpec},
	}
}

func alive(w http.ResponseWriter, _ *route.Request) error { return writeText(w, http.StatusOK, "ok") }

func (h *handler) ready(w http.ResponseWriter, r *route.Request) error {
	select {
	case <-h.Draining:
		return blog.Errorf(blog.Unavailable, "this instance is shutting down")
	default:
	}
	if err := h.Ready(r.Context()); err != nil {
		return err
	}
	return writeText(w, http.StatusOK, "ready")
}

func serveSpec(w http.ResponseWriter, _ *route.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	_, err := w.Write(spec)
	return err
}
