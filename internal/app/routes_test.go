package app_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// The router takes the first path that matches, so a fixed word must come before a variable in its place.
func TestNoPathHidesALaterOne(t *testing.T) {
	site := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{})
	router, variable := mux.NewRouter(), regexp.MustCompile(`\{[^}]*\}`)
	for _, served := range slices.Concat(site.Fronts(nil).Routes()) {
		router.Handle(served.Path, http.NotFoundHandler())
		var match mux.RouteMatch
		if !router.Match(httptest.NewRequestWithContext(t.Context(), "GET", variable.ReplaceAllString(served.Path, "1"), nil), &match) {
			t.Fatalf("%s does not match itself", served.Path)
		}
		if first, _ := match.Route.GetPathTemplate(); first != served.Path {
			t.Errorf("%s hides %s", first, served.Path)
		}
	}
}
