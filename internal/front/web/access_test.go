package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/web"
	"github.com/img2web/img2web/internal/testenv"
)

// audience is who a route is for.
type audience int

const (
	everybody audience = iota
	// readers is everybody, or on a members-only site the signed in.
	readers
	signedIn
	ownerOnly
	ownerOrAdmin
	adminOnly
)

type rule struct {
	route    string
	audience audience
	// status is for a caller who is let in. Each form that could do harm is sent
	// incomplete, so that its own refusal shows that the caller got through.
	status int
	// forPrograms means a 401 where a page would lead to signing in.
	forPrograms bool
}

var accessRules = []rule{
	{route: "GET /", audience: readers, status: 200},
	{route: "GET /@{login}", audience: readers, status: 200},
	{route: "GET /@{login}/", audience: readers, status: 200},
	{route: "GET /@{login}/{id}", audience: readers, status: 200},
	{route: "GET /users/{login}/feed.atom", audience: readers, status: 200, forPrograms: true},
	{route: "GET /app/people", audience: readers, status: 200},
	{route: "GET /app/people/{login}/followers", audience: readers, status: 200},
	{route: "GET /app/people/{login}/subscriptions", audience: readers, status: 200},
	{route: "GET /app/{unknown:.*}", audience: readers, status: 404},
	{route: "GET /app/assets/{version}/{name}", audience: everybody, status: 200},

	{route: "GET /app/newer", audience: signedIn, status: 200, forPrograms: true},
	{route: "GET /app/new", audience: signedIn, status: 200},
	{route: "POST /app/new", audience: signedIn, status: 400},
	{route: "POST /app/people/{login}/subscribe", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/unsubscribe", audience: signedIn, status: 303},
	{route: "GET /app/settings", audience: signedIn, status: 200},
	{route: "POST /app/settings", audience: signedIn, status: 303},
	{route: "GET /app/export", audience: signedIn, status: 200},
	{route: "GET /app/posts/{login}/{id}/edit", audience: ownerOnly, status: 200},
	{route: "POST /app/posts/{login}/{id}/edit", audience: ownerOnly, status: 303},
	{route: "POST /app/posts/{login}/{id}/delete", audience: ownerOrAdmin, status: 303},

	{route: "GET /app/admin", audience: adminOnly, status: 200},
	{route: "POST /app/people/{login}/reinstate", audience: adminOnly, status: 303},
	{route: "POST /app/people/{login}/suspend", audience: adminOnly, status: 303},

	// What these answer depends on what is typed. The tests of sessions and settings cover the rest.
	{route: "POST /app/settings/password", audience: signedIn},
	{route: "POST /app/settings/delete", audience: signedIn},
	{route: "GET /app/sign-in", audience: everybody},
	{route: "POST /app/sign-in", audience: everybody},
	{route: "GET /app/sign-up", audience: everybody},
	{route: "POST /app/sign-up", audience: everybody},
	{route: "POST /app/sign-out", audience: everybody},
}

// In this order each is refused before anyone may change the thing asked about.
var roles = []string{"stranger", "suspended", "other", "owner", "admin"}

func (r rule) admits(role string, membersOnly bool) bool {
	member := role != "stranger" && role != "suspended"
	return map[audience]bool{
		everybody:    true,
		readers:      member || !membersOnly,
		signedIn:     member,
		ownerOnly:    role == "owner",
		ownerOrAdmin: role == "owner" || role == "admin",
		adminOnly:    role == "admin",
	}[r.audience]
}

// isTurnedAway tells a refusal of the caller from a refusal of what they typed.
func isTurnedAway(t *testing.T, answer *testenv.Response) bool {
	alert := parse(t, answer.Body).texts("role", "alert")
	return strings.HasPrefix(answer.Header.Get("Location"), "/app/sign-in?next=") ||
		answer.Status == http.StatusForbidden ||
		answer.Status == http.StatusUnauthorized && !strings.Contains(alert, "password")
}

func (r rule) refusal(role string, gateway bool) int {
	switch {
	case role != "stranger" && (role != "suspended" || gateway):
		return http.StatusForbidden
	case strings.HasPrefix(r.route, "GET") && !r.forPrograms:
		return http.StatusSeeOther
	default:
		return http.StatusUnauthorized
	}
}

func TestEveryRouteAdmitsOnlyItsAudience(t *testing.T) {
	for _, options := range []app.Options{{}, {MembersOnly: true}, {Gateway: true}, {Gateway: true, MembersOnly: true}} {
		t.Run(fmt.Sprintf("gateway=%t,members=%t", options.Gateway, options.MembersOnly), func(t *testing.T) {
			t.Parallel()
			s := apptest.Embedded(t, options)
			callers := map[string]*testenv.Client{"stranger": s.Client}
			for _, role := range roles[1:] {
				callers[role] = s.SignUp(strings.Replace(role, "admin", "boss", 1))
			}
			post := callers["owner"].Publish("")
			testenv.Check(t, s.Accounts.SetAdmin(t.Context(), "boss", true))
			testenv.Check(t, s.Accounts.SetSuspended(t.Context(), blog.Operator, "suspended", true))
			fill := strings.NewReplacer("{login}", "owner", "{id}", post.ID, "{version}", "0", "{name}", "site.js", "{unknown:.*}", "nothing")

			unchecked := map[string]route.Route{}
			for _, route := range web.Routes(s.Fronts(nil).Web) {
				unchecked[route.Method+" "+route.Path] = route
			}
			for _, rule := range accessRules {
				route, served := unchecked[rule.route]
				if delete(unchecked, rule.route); !served {
					if !options.Gateway || rule.status != 0 {
						t.Errorf("%s is not served", rule.route)
					}
					continue
				}
				if isAsset := strings.Contains(route.Path, "/assets/"); route.Cookie == isAsset || (route.Class == "") != isAsset {
					t.Errorf("%s has Cookie %t and rate limit %q", rule.route, route.Cookie, route.Class)
				}
				for _, role := range roles {
					answer := inBrowser(callers[role]).Do(route.Method, fill.Replace(route.Path))
					checkAccess(t, rule, role, options, answer)
				}
				// The owner's suspension is undone, so that the rules after it still have an owner.
				if strings.HasSuffix(route.Path, "/suspend") {
					testenv.Check(t, s.Accounts.SetSuspended(t.Context(), blog.Operator, "owner", false))
					callers["owner"] = s.SignIn("owner")
				}
			}
			for route := range unchecked {
				t.Errorf("%s has no rule in this test", route)
			}
		})
	}
}

func checkAccess(t *testing.T, rule rule, role string, options app.Options, answer *testenv.Response) {
	t.Helper()
	if caching := answer.Header.Get("Cache-Control"); !strings.HasPrefix(caching, "private") && caching != "no-store" {
		t.Errorf("%s, for %s: a shared cache may keep it: %q", rule.route, role, caching)
	}
	admitted, want := rule.admits(role, options.MembersOnly), cmp.Or(rule.status, answer.Status)
	if options.Gateway && admitted && (role == "suspended" && rule.route == "GET /" || rule.route == "GET /app/sign-in") {
		return // These lead to being admitted, which the gateway's own tests cover.
	}
	if !admitted {
		want = rule.refusal(role, options.Gateway)
	}
	if answer.Status != want || isTurnedAway(t, answer) == admitted {
		t.Errorf("%s, for %s: status %d to %q; want %d, admitted: %t", rule.route, role, answer.Status, answer.Header.Get("Location"), want, admitted)
	}
}

func TestEveryFormRefusesAnotherSite(t *testing.T) {
	s := apptest.Embedded(t, app.Options{CORSOrigins: []string{"*"}})
	owner := s.SignUp("owner")
	post := owner.Publish("untouched")
	fill := strings.NewReplacer("{login}", "owner", "{id}", post.ID)
	for _, served := range web.Routes(s.Fronts(nil).Web) {
		if served.Method == http.MethodGet {
			continue
		}
		for header, value := range map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "https://elsewhere.example"} {
			send(inBrowser(owner).With(header, value), fill.Replace(served.Path), "login", "owner", "password", testenv.Password, "caption", "forged", form.ImageParam, picture).
				Want(http.StatusForbidden)
		}
	}
	wantEqual(t, "the posts", owner.Get("/users/owner/posts").Captions(), "untouched")
}

func TestAssetsAreKeptOnlyUnderTheirOwnVersion(t *testing.T) {
	for scope, options := range map[string]app.Options{"public": {}, "private": {MembersOnly: true}} {
		s := apptest.Embedded(t, options)
		script := open(t, s.Client, "/app/sign-in").attributes("type", "module", "src")
		answer := s.Get(script).Want(http.StatusOK)
		wantEqual(t, "caching", answer.Header.Get("Cache-Control"), scope+", max-age=31536000, immutable")
		wantEqual(t, "the type", answer.Header.Get("Content-Type"), "text/javascript; charset=utf-8")
		wantEqual(t, "another version's caching", s.Get("/app/assets/0/site.js").Header.Get("Cache-Control"), "private, no-cache")
		s.Get("/app/assets/0/nothing.js").Want(http.StatusNotFound)
	}
}
