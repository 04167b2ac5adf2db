package mastodon

import (
	"net/http"
	"slices"
	"strings"

	"github.com/rs/cors"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

var (
	// Every path in these folders is this front's.
	folders = []string{"/api/", "/.well-known/", "/nodeinfo/"}
	methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
)

// Middleware opens this front's paths to pages of any origin, and lets them end in a slash.
// That is safe because its routes take a token alone, which no browser sends unasked.
func Middleware(next http.Handler) http.Handler {
	open := cors.New(cors.Options{
		AllowedMethods: append([]string{http.MethodHead}, methods...),
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Link", "Retry-After", limitHeader, remainingHeader, resetHeader},
		MaxAge:         3600,
	}).Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimSuffix(r.URL.Path, "/")
		if path != tokenPath && path != revokePath && !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder) }) {
			next.ServeHTTP(w, r)
			return
		}
		if path != r.URL.Path {
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath = path, ""
		}
		open.ServeHTTP(w, r)
	})
}

// Unmatched returns routes for every path and method that this front's leave,
// so that an app is told of what is missing in a form that it can read.
func Unmatched(routes []route.Route) (unmatched []route.Route) {
	var paths []string
	taken := map[string]bool{}
	for _, served := range routes {
		paths, taken[served.Method+" "+served.Path] = append(paths, served.Path), true
	}
	for _, folder := range folders {
		paths = append(paths, folder+"{unknown:.*}")
	}
	for _, path := range paths {
		for _, method := range methods {
			if !taken[method+" "+path] {
				taken[method+" "+path] = true
				unmatched = append(unmatched, route.Route{
					Method: method, Path: path, Access: anyone, Admit: routes[0].Admit, Fail: fail,
					Handle: refuse(blog.Errorf(blog.NotFound, "this site does not have this feature of Mastodon")),
				})
			}
		}
	}
	return unmatched
}
