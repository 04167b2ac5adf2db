package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// router is a tree of the segments that paths begin with. A mux.Router tries each of its patterns
// in turn, so each gets only those that share a beginning, and a path without variables needs none.
type router struct {
	children map[string]*router
	// exact serves the path that ends here.
	exact http.Handler
	// patterns, if any, have a variable in their next segment. What they miss goes to the parent's.
	patterns *mux.Router
	parent   *router
	notFound http.Handler
}

func newRouter(admission *route.Admission, routes []route.Route, lostRoute route.Route) *router {
	lost := newLostBrowsers(admission, lostRoute)
	root := &router{notFound: lost.before(nil)}
	// One handler a path, which then knows all its methods.
	byPath := map[string]byMethod{}
	for _, route := range routes {
		route = lost.explain(route)
		if byPath[route.Path] == nil {
			byPath[route.Path] = byMethod{}
			root.add(route.Path, lost.before(byPath[route.Path]))
		}
		handler := lost.divert(route, admission.Handler(route))
		byPath[route.Path][route.Method] = handler
		if route.Method == http.MethodGet {
			byPath[route.Path][http.MethodHead] = handler
		}
	}
	return root
}

func (n *router) add(path string, handler http.Handler) {
	for segment := range strings.SplitSeq(path, "/") {
		if strings.Contains(segment, "{") {
			if n.patterns == nil {
				n.patterns = mux.NewRouter().SkipClean(true)
				n.patterns.NotFoundHandler = http.HandlerFunc(n.parent.match)
			}
			n.patterns.Handle(path, handler)
			return
		}
		if n.children == nil {
			n.children = map[string]*router{}
		}
		if n.children[segment] == nil {
			n.children[segment] = &router{parent: n}
		}
		n = n.children[segment]
	}
	n.exact = handler
}

func (n *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for segment := range strings.SplitSeq(r.URL.Path, "/") {
		if n.children[segment] == nil {
			n.match(w, r)
			return
		}
		n = n.children[segment]
	}
	if n.exact != nil {
		n.exact.ServeHTTP(w, r)
		return
	}
	n.match(w, r)
}

// match hands a request to the nearest patterns on the way to the root.
func (n *router) match(w http.ResponseWriter, r *http.Request) {
	switch {
	case n.patterns != nil:
		n.patterns.ServeHTTP(w, r)
	case n.parent != nil:
		n.parent.match(w, r)
	default:
		n.notFound.ServeHTTP(w, r)
	}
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
