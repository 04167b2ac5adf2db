// Package web is the front for browsers: server-rendered pages and their forms.
// Scripts add comfort, but every page and form works without them.
package web

import (
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/download"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/words"
)

type handler struct{ front.Config }

type handleFunc = func(http.ResponseWriter, *route.Request) error

const (
	actor, viewer, anyone = route.Actor, route.Viewer, route.Anyone
	read, write           = ratelimit.Read, ratelimit.Post
)

// Routes returns the routes of the pages, their forms and their assets.
func Routes(config front.Config) []route.Route {
	h := &handler{config}
	routes := slices.Concat(
		h.pageRoutes(),
		h.trashRoutes(),
		h.albumRoutes(),
		h.pushRoutes(),
		h.reactionRoutes(),
		h.discoveryRoutes(),
		h.sessionRoutes(),
		h.privacyRoutes(),
		h.importRoutes(),
		h.adminRoutes(),
		h.memberRoutes(),
		h.reviewRoutes(),
		h.aboutRoutes(),
		h.reportRoutes(),
		h.appRoutes(),
		h.federationRoutes(),
	)
	for i := range routes {
		routes[i].Cookie, routes[i].Handle, routes[i].Fail = true, forSameAccount(routes[i].Handle), h.fail
		routes[i].Scope = route.NoApp // Otherwise an app could consent to more for itself.
	}
	return append(routes,
		// Programs read these, and would take a sign-in page for an answer.
		route.Route{Method: "GET", Path: "/users/{login}/feed.atom", Access: viewer, Class: read, Cookie: true, Handle: h.atom},
		route.Route{Method: "POST", Path: uploadsPath, Access: actor, Class: write, Cookie: true, Scope: route.NoApp, Body: form.Media, Handle: forSameAccount(h.addUpload), Fail: h.failInJSON},
		route.Route{Method: "GET", Path: uploadsPath + "/{id}", Access: actor, Class: read, Cookie: true, Scope: route.NoApp, Handle: h.getUpload},
		route.Route{Method: "POST", Path: uploadsPath + "/{id}/discard", Access: actor, Class: write, Cookie: true, Scope: route.NoApp, Handle: h.discardUpload},
		route.Route{Method: "GET", Path: "/app/newer", Access: actor, Class: read, Cookie: true, Handle: h.newerPosts},
		route.Route{Method: "GET", Path: "/app/unread", Access: anyone, Class: read, Cookie: true, Handle: h.unread},
		route.Route{Method: "GET", Path: workerPath, Access: anyone, Handle: serveWorker},
		route.Route{Method: "GET", Path: "/app/assets/{version}/{name}", Access: anyone, Handle: h.asset},
	)
}

func (h *handler) pageRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/", Access: viewer, Class: read, Handle: h.home},
		{Method: "GET", Path: "/app/memories", Access: actor, Class: read, Handle: h.show(h.memoriesPage)},
		{Method: "GET", Path: "/app/manifest.json", Access: anyone, Class: read, Handle: h.manifest},
		{Method: "GET", Path: "/@{login}", Access: viewer, Class: read, Handle: h.show(h.profilePage)},
		{Method: "GET", Path: "/@{login}/", Access: viewer, Class: read, Handle: h.show(h.profilePage)},
		{Method: "GET", Path: "/@{login}/{id}", Access: viewer, Class: read, Handle: h.showPost},
		{Method: "GET", Path: "/app/notifications", Access: actor, Class: read, Handle: h.show(h.notificationsPage)},

		{Method: "GET", Path: composePath, Access: actor, Class: read, Lists: []string{form.UploadParam}, Handle: h.newPost},
		{Method: "POST", Path: composePath, Access: actor, Class: write, Body: form.Media, Lists: []string{form.UploadParam}, Handle: h.createPost},
		{Method: "GET", Path: "/app/posts/{login}/{id}/edit", Access: actor, Class: read, Handle: h.show(h.editPage)},
		{Method: "POST", Path: "/app/posts/{login}/{id}/edit", Access: actor, Class: write, Handle: h.editPost},
		{Method: "POST", Path: "/app/posts/{login}/{id}/delete", Access: actor, Class: write, Handle: h.deletePost},

		{Method: "GET", Path: "/app/people", Access: viewer, Class: read, Handle: h.show(h.peoplePage)},
		{Method: "GET", Path: "/app/people/{login}/followers", Access: viewer, Class: read, Handle: h.show(h.linkedPage("followers", words.New("Followers"), blog.Subscription.To))},
		{Method: "GET", Path: "/app/people/{login}/subscriptions", Access: viewer, Class: read, Handle: h.show(h.linkedPage("subscriptions", words.New("Subscriptions"), blog.Subscription.From))},
		{Method: "POST", Path: "/app/people/{login}/subscribe", Access: actor, Class: ratelimit.Subscribe, Handle: towardsPathUser(h.subscribe)},
		{Method: "POST", Path: "/app/people/{login}/unsubscribe", Access: actor, Class: ratelimit.Subscribe, Handle: towardsPathUser(h.Relations.Remove)},

		{Method: "GET", Path: "/app/settings", Access: actor, Class: read, Handle: h.show(h.settingsPage)},
		{Method: "POST", Path: "/app/settings", Access: actor, Class: write, Handle: h.editProfile},
		{Method: "POST", Path: "/app/settings/language", Access: actor, Class: write, Handle: h.setLanguage},
		{Method: "POST", Path: "/app/settings/details", Access: actor, Class: write, Handle: h.setPhotoDetails},
		{Method: "POST", Path: "/app/settings/avatar", Access: actor, Class: write, Body: form.Upload, Handle: h.setAvatar},
		{Method: "POST", Path: "/app/people/{login}/avatar/remove", Access: actor, Class: write, Handle: h.removeAvatar},
		{Method: "POST", Path: "/app/settings/delete", Access: actor, Class: write, Handle: h.deleteAccount},
		{Method: "GET", Path: exportPath, Access: actor, Class: write, Handle: download.Export(h.Config)},
	}
}

func (h *handler) sessionRoutes() []route.Route {
	if h.Gateway {
		return []route.Route{
			{Method: "GET", Path: signInPath, Access: anyone, Class: read, Handle: h.admit},
			{Method: "GET", Path: signUpPath, Access: anyone, Class: read, Handle: h.showSignUp},
			{Method: "POST", Path: signUpPath, Access: anyone, Class: read, Handle: h.enroll},
		}
	}
	return []route.Route{
		{Method: "GET", Path: signInPath, Access: anyone, Class: read, Handle: h.showSignIn},
		{Method: "POST", Path: signInPath, Access: anyone, Class: read, Handle: h.signIn},
		{Method: "GET", Path: signUpPath, Access: anyone, Class: read, Handle: h.showSignUp},
		{Method: "POST", Path: signUpPath, Access: anyone, Class: read, Handle: h.signUp},
		{Method: "GET", Path: route.ResetPath, Access: anyone, Class: ratelimit.Signup, Handle: h.show(h.resetPage)},
		{Method: "POST", Path: route.ResetPath, Access: anyone, Class: ratelimit.Signup, Handle: h.reset},
		{Method: "POST", Path: "/app/people/{login}/reset", Access: actor, Class: write, Handle: h.offerReset},
		{Method: "GET", Path: membersPath + "/{login}/reset", Access: actor, Class: read, Handle: h.show(h.resetLinkPage)},
		{Method: "POST", Path: "/app/sign-out", Access: anyone, Class: read, Handle: h.signOut},
		{Method: "POST", Path: "/app/settings/password", Access: actor, Class: write, Handle: h.changePassword},
	}
}
