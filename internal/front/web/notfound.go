package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
)

// guesses are addresses that people type, and the pages that they mean.
var guesses = map[string]string{
	"/about": aboutPath, "/admin": "/app/admin", "/app": "/", "/home": "/", "/new": composePath, "/people": "/app/people", "/settings": settingsPath,
	"/login": signInPath, "/signin": signInPath, "/sign-in": signInPath,
	"/register": signUpPath, "/signup": signUpPath, "/sign-up": signUpPath,
	"/app/import": settingsPath, "/app/sign-out": settingsPath,
}

// NotFoundPage answers a browser that opens an address with no page: a guess, a slip, or that of a form.
func NotFoundPage(config front.Config) route.Route {
	h := &handler{config}
	return route.Route{Method: "GET", Path: "unmatched", Access: viewer, Class: read, Cookie: true, Unguarded: true, Handle: h.notFound, Fail: h.fail}
}

func (h *handler) notFound(w http.ResponseWriter, r *route.Request) error {
	meant := pageMeantBy(r.URL.Path)
	if meant == "" {
		return errNoSuchPage
	}
	return seeOther(w, localPath((&url.URL{Path: meant, RawQuery: r.URL.RawQuery}).String()))
}

// pageMeantBy returns "" if there is no telling. A form's address leads to the page that holds the form.
func pageMeantBy(path string) string {
	if trimmed := strings.TrimRight(path, "/"); trimmed != path {
		return trimmed
	}
	switch parts := strings.Split(path, "/"); {
	case guesses[path] != "":
		return guesses[path]
	case len(parts) == 3 && parts[1] == "tags":
		return "/app" + path
	case len(parts) < 4 || parts[1] != "app":
		return ""
	case parts[2] == "admin" && len(parts) > 4:
		return strings.Join(parts[:4], "/")
	case parts[2] == "people":
		return "/@" + parts[3]
	case parts[2] == "posts" && len(parts) > 4:
		return "/@" + parts[3] + "/" + parts[4]
	default:
		return strings.Join(parts[:len(parts)-1], "/")
	}
}
