package server

import (
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/front/route"
)

// errorPages gives a person a page where a program would get JSON. The zero value gives none.
type errorPages struct {
	page http.Handler
	fail func(http.ResponseWriter, *route.Request, error)
}

func newErrorPages(admission *route.Admission, pages route.Route) errorPages {
	if pages.Handle == nil {
		return errorPages{}
	}
	return errorPages{admission.Handler(pages), pages.Fail}
}

// wantsPage is not met by every mention of HTML, which Java's client makes unasked.
func wantsPage(r *http.Request) bool {
	accept := r.Header.Get("Accept")
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) &&
		(accept == "text/html" || strings.HasPrefix(accept, "text/html,application/xhtml+xml"))
}

// before takes the requests for a page from a path that has no GET.
func (l errorPages) before(path byMethod) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.page != nil && path[http.MethodGet] == nil && (wantsPage(r) || r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/app/")) {
			l.page.ServeHTTP(w, r)
			return
		}
		path.ServeHTTP(w, r)
	})
}

// divert takes the requests for a page from a route that has one elsewhere.
func (l errorPages) divert(served route.Route, handler http.Handler) http.Handler {
	if l.page == nil || !served.HasPage {
		return handler
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Vary", "Accept")
		if wantsPage(r) {
			l.page.ServeHTTP(w, r)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

// explain makes a route that takes the cookie fail with a page, for those who want one.
func (l errorPages) explain(served route.Route) route.Route {
	if l.fail == nil || !served.Cookie || served.Fail != nil {
		return served
	}
	served.Fail = func(w http.ResponseWriter, r *route.Request, err error) {
		if wantsPage(r.Request) {
			l.fail(w, r, err)
		} else {
			route.WriteProblem(w, err)
		}
	}
	return served
}
