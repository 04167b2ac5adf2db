package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/api"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/testenv"
)

// forModerators are the routes on which a moderator gets what an admin does. On all others they get what any member does.
var forModerators = []string{
	"GET /reports", "GET /reports/{id}/images/{n}", "DELETE /reports/{id}",
	"GET /review", "POST /review/{login}/{id}", "DELETE /review/{login}/{id}",
	"GET /applicants", "POST /applicants/{login}", "DELETE /applicants/{login}",
	"DELETE /posts/{login}/{id}", "DELETE /posts/{login}/{id}/comments/{comment}",
	"DELETE /albums/{login}/{album}", "PUT /users/{login}/suspension", "DELETE /users/{login}/suspension",
}

// aboutSessions are tried apart, since they are about a password or a token of the caller's own.
var aboutSessions = []string{"POST /users", "POST /login", "POST /logout", "POST /password", "POST /reset"}

func TestWhoMayUseEachRouteAmongModeratorsKeysAndApplicants(t *testing.T) {
	running := serve(t, app.Options{MembersOnly: true})
	cast, key := newCast(t, running), running.Key("backend")
	moderator, member, revoked := running.Moderator("mo"), cast.callers[other], running.Key("old")
	testenv.Check(t, running.Accounts.DeleteKey(t.Context(), "old"))
	for _, served := range api.Routes(running.Fronts(nil).Config) {
		name := served.Method + " " + served.Path
		row := accessTable[name]
		if slices.Contains(aboutSessions, name) || served.Access == route.Anyone {
			continue
		}
		// Each caller takes the place of the other member.
		try := func(who string, caller *testenv.Client, query string, want int) {
			cast.replaceOwner()
			cast.callers[other] = caller
			if got, want := cast.try(name+query, row.form, other), resolve(want, other, running.Options); got != want {
				t.Errorf("%s as %s: got %d, want %d", name, who, got, want)
			}
		}
		asModerator, asKey := row.want[other], row.want[admin]
		if slices.Contains(forModerators, name) {
			asModerator = row.want[admin]
		}
		if served.Access == route.Actor && !served.ForAdmins {
			asKey = http.StatusBadRequest
		}
		try("a moderator", moderator, "", asModerator)
		try("a key", key, "", asKey)
		try("a key for a member", key, "?login="+member.Login, row.want[other])
		try("a key for nobody", key, "?login=nobody", route.StatusUnknownLogin)
		try("a key for someone suspended", key, "?login=suspended", http.StatusForbidden)
		try("a revoked key", revoked, "?login="+member.Login, http.StatusUnauthorized)
	}
}

func TestAnApplicantIsNobodyOnEveryRoute(t *testing.T) {
	running := serve(t, app.Options{Gateway: true, MembersOnly: true, Signup: account.SignupByApproval})
	applicant := running.With(route.GatewayHeader, "zed")
	applicant.Do("POST", "/login").Want(http.StatusAccepted)
	post := running.Member("ada").Publish("")
	fill := strings.NewReplacer("{login}", "ada", "{id}", post.ID, "{", "", "}", "")
	for _, served := range api.Routes(running.Fronts(nil).Config) {
		if served.Access != route.Anyone {
			applicant.Do(served.Method, fill.Replace(served.Path)).Want(http.StatusUnauthorized)
		}
	}
}
