package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// newRouter tries the paths in the order of their first routes.
func newRouter(admission *route.Admission, routes []route.Route, notFoundPage route.Route) *mux.Router {
	pages := newErrorPages(admission, notFoundPage)
	router := mux.NewRouter().SkipClean(true)
	router.NotFoundHandler = pages.before(nil)
	// One handler a path, which then knows all its methods.
	byPath := map[string]byMethod{}
	for _, route := range routes {
		route = pages.explain(route)
		if byPath[route.Path] == nil {
			byPath[route.Path] = byMethod{}
			router.Handle(route.Path, pages.before(byPath[route.Path]))
		}
		handler := pages.divert(route, admission.Handler(route))
		byPath[route.Path][route.Method] = handler
		if route.Method == http.MethodGet {
			byPath[route.Path][http.MethodHead] = handler
		}
	}
	return router
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

type byMethod map[string]http.Handler

func (b byMethod) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := b[r.Method]; handler != nil {
		handler.ServeHTTP(w, r)
		return
	}
	if len(b) == 0 {
		route.WriteProblem(w, blog.Errorf(blog.NotFound, "there is no such route; /openapi.yaml lists them"))
		return
	}
	allowed := strings.Join(slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return b[method] == nil }), ", ")
	w.Header().Set("Allow", allowed)
	route.WriteProblem(w, blog.Errorf(blog.MethodNotAllowed, "this route takes %s", allowed))
}
