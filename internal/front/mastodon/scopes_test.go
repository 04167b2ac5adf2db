package mastodon_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

var pathVariable = regexp.MustCompile(`\{.*?\}`)

func TestEveryRouteOfEveryFrontHoldsAnAppToItsScopes(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.Member("ada")
	reader, writer := ada.Connect(s.app, "read"), ada.Connect(s.app, "write follow")
	for _, served := range slices.Concat(s.Fronts(nil).Routes()) {
		path, refused := pathVariable.ReplaceAllString(served.Path, "ada"), reader
		switch {
		case served.Access == route.Anyone:
			continue
		case served.Admit != nil && served.Access == route.Actor:
			wantError(t, s.Do(served.Method, path), http.StatusUnauthorized, "")
		}
		// follow lets an app read whom its user follows, and an upload is read by whoever may make one.
		if served.Method == http.MethodGet && !regexp.MustCompile(`/(follow_requests|relationships|blocks|mutes|media/ada)$`).MatchString(path) {
			refused = writer
		} else if served.Method == http.MethodGet {
			continue
		}
		answer := refused.Do(served.Method, path)
		if says := strings.ToLower(string(answer.Body)); answer.Status != http.StatusForbidden || !strings.Contains(says, "was not given the scope") && !strings.Contains(says, "an app cannot") {
			t.Errorf("%s %s: status %d: %.200s", served.Method, served.Path, answer.Status, answer.Body)
		}
	}
}

func TestNarrowScopesOpenOnlyTheirOwnRoutes(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, bob := s.Member("ada"), s.phone("bob")
	requests := []string{
		"GET " + v1 + "/accounts/verify_credentials", "GET " + v1 + "/timelines/home", "GET " + v1 + "/notifications", "GET " + v1 + "/blocks",
		"POST " + v1 + "/accounts/" + bob.id + "/follow", "POST " + v1 + "/statuses/" + bob.publish("").ID + "/favourite",
		"GET /feed", "POST /subscribe?username=bob",
	}
	for scopes, want := range map[string]string{
		"profile":                        "y.......",
		"read:statuses write:favourites": ".y...y..",
		"follow push":                    "...yy...",
		"read":                           "yyyy..y.",
		"write":                          "....yy.y",
	} {
		caller, got := ada.Connect(s.app, scopes), ""
		for _, request := range requests {
			method, path, _ := strings.Cut(request, " ")
			got += map[int]string{http.StatusOK: "y", http.StatusForbidden: "."}[caller.Do(method, path).Status]
		}
		wantEqual(t, scopes, got, want)
	}
}

func TestNoAppOwnsTheAccountOrActsAsAnAdmin(t *testing.T) {
	s := newSite(t, app.Options{})
	var greedy testenv.App
	const everything = "read write follow push admin:read admin:write"
	s.Do("POST", v1+"/apps", "client_name", "Greedy", "redirect_uris", "greedy://", "scopes", everything).Want(http.StatusOK).Decode(&greedy)
	boss, bob, eve := s.Admin("boss"), s.phone("bob"), s.phone("eve")
	open, hidden := bob.publish("open"), eve.publish("hidden")
	eve.lock()
	byHeader := boss.Connect(greedy, everything)
	byCookie := s.With("Cookie", route.SessionCookie+"="+strings.TrimPrefix(byHeader.Header.Get("Authorization"), "Bearer "))
	secrets := []string{"password", testenv.Password, "new_password", "another horse"}
	for _, request := range []string{
		"POST /password", "DELETE /users/boss", "GET /export", "POST /users/boss/reset",
		"DELETE /users/bob", "PUT /users/bob/suspension", "POST /invites", "GET /invites", "GET /reports", "GET /stats", "GET /users/bob/usage",
		"DELETE " + v1 + "/statuses/" + open.ID,
	} {
		method, path, _ := strings.Cut(request, " ")
		wantEqual(t, request, byHeader.Do(method, path, secrets...).Status, http.StatusForbidden)
	}
	for _, request := range []string{
		"POST /app/settings/password", "POST /app/settings/delete", "GET /app/admin", "POST /oauth/authorize?decision=allow&client_id=" + greedy.ID,
	} {
		method, path, _ := strings.Cut(request, " ")
		wantEqual(t, request, byHeader.Do(method, path, secrets...).Status, http.StatusForbidden)
		wantEqual(t, request+" by cookie", byCookie.Do(method, path, secrets...).Status, http.StatusForbidden)
	}
	byHeader.Get(v1 + "/statuses/" + hidden.ID).Want(http.StatusNotFound)
	byHeader.Get("/users/eve/posts").Want(http.StatusForbidden)
	boss.Get("/users/eve/posts").Want(http.StatusOK)
}
