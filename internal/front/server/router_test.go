package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gorilla/mux"
)

func TestRouterPrefersTheLongestFixedBeginning(t *testing.T) {
	named := func(name string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, name, mux.Vars(r)["id"]) })
	}
	root := &router{notFound: named("nothing")}
	for _, path := range []string{"/", "/@{id}", "/a/{id}", "/a/{id}/c", "/a/b", "/a/b/{id}/d"} {
		root.add(path, named(path+" "))
	}
	for path, want := range map[string]string{
		"/": "/ ", "/@ada": "/@{id} ada", "/a/b": "/a/b ", "/a/x": "/a/{id} x", "/a/b/c": "/a/{id}/c b", "/a/b/c/d": "/a/b/{id}/d c",
		"/a": "nothing", "/a/": "nothing", "/a/b/": "nothing", "//a/b": "nothing", "/a/b/c/e": "nothing", "*": "nothing",
	} {
		answer := httptest.NewRecorder()
		if root.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)); answer.Body.String() != want {
			t.Errorf("%s went to %q, want %q", path, answer.Body, want)
		}
	}
}
