package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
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
	ownerOrStaff
	staff
	adminOnly
)

type rule struct {
	route    string
	audience audience
	// status is for a caller who is let in. Each form that could do harm is sent
	// incomplete, so that its own refusal shows that the caller got through.
	status int
	// except has the statuses that differ, by role. Behind a gateway, those of behindGateway come first.
	except, behindGateway byRole
	// forPrograms means a 401 where a page would lead to signing in.
	forPrograms bool
	// needsPasswords means that a site behind a gateway lacks the route.
	needsPasswords bool
	// needsStrangers means that a members-only site refuses it.
	needsStrangers bool
}

type byRole map[string]int

var (
	formToStrangers = byRole{"stranger": 200, "suspended": 200}
	notToOneself    = byRole{"owner": 400}
)

var accessRules = []rule{
	{route: "GET /", audience: readers, status: 200, behindGateway: byRole{"suspended": 303}},
	{route: "GET /@{login}", audience: readers, status: 200},
	{route: "GET /@{login}/", audience: readers, status: 200},
	{route: "GET /@{login}/{id}", audience: readers, status: 200},
	{route: "GET /users/{login}/feed.atom", audience: readers, status: 200, forPrograms: true},
	{route: "GET /app/people", audience: readers, status: 200},
	{route: "GET /app/people/{login}/followers", audience: readers, status: 200},
	{route: "GET /app/people/{login}/subscriptions", audience: readers, status: 200},
	{route: "GET /app/manifest.json", audience: everybody, status: 200},
	{route: "GET /app/assets/{version}/{name}", audience: everybody, status: 200},

	{route: "GET /app/newer", audience: signedIn, status: 200, forPrograms: true},
	{route: "GET /app/new", audience: signedIn, status: 200},
	{route: "POST /app/new", audience: signedIn, status: 400},
	{route: "POST /app/uploads", audience: signedIn, status: 400, forPrograms: true},
	{route: "GET /app/uploads/{id}", audience: signedIn, status: 404, forPrograms: true},
	{route: "POST /app/uploads/{id}/discard", audience: signedIn, status: 204, forPrograms: true},
	{route: "GET /app/trash", audience: signedIn, status: 200},
	{route: "POST /app/trash/empty", audience: signedIn, status: 303},
	{route: "POST /app/trash/{id}/restore", audience: signedIn, status: 404, except: byRole{"owner": 303}},
	{route: "POST /app/trash/{id}/erase", audience: signedIn, status: 404},
	{route: "POST /app/settings/details", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/subscribe", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/unsubscribe", audience: signedIn, status: 303},
	{route: "GET /app/settings", audience: signedIn, status: 200},
	{route: "POST /app/settings", audience: signedIn, status: 303},
	{route: "POST /app/import", audience: signedIn, status: 415},
	{route: "GET /app/imports", audience: signedIn, status: 200},
	{route: "GET /app/imports/{import}", audience: signedIn, status: 404},
	{route: "POST /app/imports/{import}/publish", audience: signedIn, status: 404},
	{route: "POST /app/imports/{import}/undo", audience: signedIn, status: 404},
	{route: "GET /app/export", audience: signedIn, status: 200},
	{route: "GET /app/posts/{login}/{id}/edit", audience: ownerOnly, status: 200},
	{route: "POST /app/posts/{login}/{id}/edit", audience: ownerOnly, status: 303},
	{route: "POST /app/posts/{login}/{id}/delete", audience: ownerOrStaff, status: 303},

	{route: "GET /app/everyone", audience: readers, status: 200},
	{route: "GET /app/tags/{tag}", audience: readers, status: 200},
	{route: "GET /app/search", audience: readers, status: 200},
	{route: "GET /app/posts/{login}/{id}/likes", audience: readers, status: 200},
	{route: "GET /app/notifications", audience: signedIn, status: 200},
	{route: "GET /app/unread", audience: everybody, status: 200},
	{route: "POST /app/posts/{login}/{id}/like", audience: signedIn, status: 303},
	{route: "POST /app/posts/{login}/{id}/repost", audience: signedIn, status: 303, needsStrangers: true},
	{route: "POST /app/posts/{login}/{id}/unrepost", audience: signedIn, status: 303},
	{route: "POST /app/posts/{login}/{id}/unlike", audience: signedIn, status: 303},
	{route: "POST /app/posts/{login}/{id}/comments", audience: signedIn, status: 400},
	{route: "POST /app/posts/{login}/{id}/comments/{comment}/delete", audience: ownerOrStaff, status: 303},
	{route: "POST /app/settings/avatar", audience: signedIn, status: 400},
	{route: "POST /app/people/{login}/avatar/remove", audience: ownerOrAdmin, status: 303},

	{route: "GET /app/admin", audience: staff, status: 200, except: byRole{"moderator": 303}},
	{route: "POST /app/admin/members", audience: staff, status: 400},
	{route: "GET /app/admin/members/{login}", audience: adminOnly, status: 200},
	{route: "POST /app/admin/members/{login}/promote", audience: adminOnly, status: 401, behindGateway: byRole{"admin": 400}},
	{route: "POST /app/admin/members/{login}/delete", audience: adminOnly, status: 401, behindGateway: byRole{"admin": 400}},
	{route: "GET /app/admin/review", audience: staff, status: 200},
	{route: "POST /app/admin/review", audience: staff, status: 400},
	{route: "GET /app/admin/applicants", audience: staff, status: 200},
	{route: "POST /app/admin/applicants", audience: staff, status: 400},
	{route: "GET /app/admin/audit", audience: adminOnly, status: 200},
	{route: "GET /app/admin/about", audience: adminOnly, status: 200},
	{route: "POST /app/admin/about", audience: adminOnly, status: 303},
	{route: "GET /app/about", audience: everybody, status: 200},
	{route: "POST /app/people/{login}/reinstate", audience: staff, status: 303},
	{route: "POST /app/people/{login}/suspend", audience: staff, status: 303},

	{route: "GET /app/admin/members", audience: staff, status: 200},
	{route: "GET /app/admin/invites", audience: adminOnly, status: 200},
	{route: "POST /app/admin/invites/new", audience: adminOnly, status: 303},
	{route: "GET /app/admin/invites/{invite}", audience: adminOnly, status: 404},
	{route: "POST /app/admin/invites/{invite}/revoke", audience: adminOnly, status: 303},
	{route: "GET /app/admin/reports", audience: staff, status: 200},
	{route: "POST /app/admin/reports/{report}/settle", audience: staff, status: 303},
	{route: "POST /app/people/{login}/reset", audience: adminOnly, status: 303, needsPasswords: true},
	{route: "GET /app/admin/members/{login}/reset", audience: adminOnly, status: 404, needsPasswords: true},

	{route: "GET /app/people/{login}/albums", audience: readers, status: 200},
	{route: "POST /app/albums", audience: signedIn, status: 400},
	{route: "GET /app/albums/{login}/{album}", audience: readers, status: 200},
	{route: "POST /app/albums/{login}/{album}/edit", audience: ownerOnly, status: 400},
	{route: "POST /app/albums/{login}/{album}/delete", audience: ownerOrStaff, status: 404, except: byRole{"owner": 303}},
	{route: "GET /app/albums/{login}/{album}/add", audience: signedIn, status: 200},
	{route: "POST /app/albums/{login}/{album}/add", audience: signedIn, status: 400},
	{route: "GET /app/albums/{login}/{album}/remove", audience: signedIn, status: 200},
	{route: "POST /app/albums/{login}/{album}/remove", audience: signedIn, status: 400},
	{route: "GET /app/memories", audience: signedIn, status: 200},
	{route: "GET /app/admin/archive", audience: adminOnly, status: 200},
	{route: "GET /app/worker.js", audience: everybody, status: 200},
	{route: "POST /app/settings/language", audience: signedIn, status: 303},
	{route: "POST /app/settings/push", audience: signedIn, status: 400},
	{route: "POST /app/settings/push/end", audience: signedIn, status: 303},
	{route: "POST /app/settings/push/whose", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/ring", audience: signedIn, status: 403},
	{route: "POST /app/people/{login}/silence", audience: signedIn, status: 303},

	{route: "POST /app/settings/privacy", audience: signedIn, status: 303},
	{route: "GET /app/requests", audience: signedIn, status: 200},
	{route: "GET /app/blocks", audience: signedIn, status: 200},
	{route: "GET /app/mutes", audience: signedIn, status: 200},
	{route: "POST /app/people/{login}/approve", audience: signedIn, status: 404},
	{route: "POST /app/people/{login}/decline", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/remove", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/block", audience: signedIn, status: 303, except: notToOneself},
	{route: "POST /app/people/{login}/unblock", audience: signedIn, status: 303},
	{route: "POST /app/people/{login}/mute", audience: signedIn, status: 303, except: notToOneself},
	{route: "POST /app/people/{login}/unmute", audience: signedIn, status: 303},
	{route: "GET /app/people/{login}/report", audience: signedIn, status: 200},
	{route: "POST /app/people/{login}/report", audience: signedIn, status: 303},

	{route: "GET /oauth/authorize", audience: signedIn, status: 400},
	{route: "GET /oauth/authorize/", audience: signedIn, status: 400},
	{route: "POST /oauth/authorize", audience: signedIn, status: 400},
	{route: "POST /app/settings/disconnect", audience: signedIn, status: 400},

	{route: "POST /app/settings/password", audience: signedIn, status: 401, needsPasswords: true},
	{route: "POST /app/settings/delete", audience: signedIn, status: 401, behindGateway: byRole{"other": 400, "owner": 400, "moderator": 400, "admin": 400}},
	{route: "GET /app/sign-in", audience: everybody, status: 303, except: formToStrangers, behindGateway: byRole{"stranger": 401, "suspended": 403}},
	{route: "POST /app/sign-in", audience: everybody, status: 400, needsPasswords: true},
	{route: "GET /app/sign-up", audience: everybody, status: 303, except: formToStrangers},
	{route: "POST /app/sign-up", audience: everybody, status: 400, behindGateway: byRole{"stranger": 401, "suspended": 403, "other": 303, "owner": 303, "moderator": 303, "admin": 303}},
	{route: "GET /app/reset", audience: everybody, status: 403, needsPasswords: true},
	{route: "POST /app/reset", audience: everybody, status: 403, needsPasswords: true},
	{route: "POST /app/sign-out", audience: everybody, status: 303, needsPasswords: true},
}

// In this order each is refused before anyone may change the thing asked about.
var roles = []string{"stranger", "suspended", "other", "owner", "moderator", "admin"}

func (r rule) admits(role string, membersOnly bool) bool {
	member := role != "stranger" && role != "suspended"
	return map[audience]bool{
		everybody:    true,
		readers:      member || !membersOnly,
		signedIn:     member,
		ownerOnly:    role == "owner",
		ownerOrAdmin: role == "owner" || role == "admin",
		ownerOrStaff: role == "owner" || role == "moderator" || role == "admin",
		staff:        role == "moderator" || role == "admin",
		adminOnly:    role == "admin",
	}[r.audience]
}

// asksToSignIn tells that refusal from a form's own redirect, and from a wrong password.
func asksToSignIn(answer *testenv.Response) bool {
	return strings.HasPrefix(answer.Header.Get("Location"), "/app/sign-in?next=") || answer.Header.Get("Signed-Out") != ""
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
			callers := map[string]*testenv.Client{"stranger": s.Client, "suspended": s.Member("suspended")}
			testenv.Check(t, s.Accounts.SetSuspended(t.Context(), blog.Operator, "suspended", true))

			unchecked := map[string]route.Route{}
			for _, route := range web.Routes(s.Fronts(nil).Config) {
				unchecked[route.Method+" "+route.Path] = route
			}
			for i, rule := range accessRules {
				route, served := unchecked[rule.route]
				if delete(unchecked, rule.route); served == (options.Gateway && rule.needsPasswords) {
					t.Errorf("%s is served: %t", rule.route, served)
				}
				if !served {
					continue
				}
				if isAsset := strings.Contains(route.Path, "/assets/") || strings.HasSuffix(route.Path, ".js"); route.Cookie == isAsset || (route.Class == "") != isAsset {
					t.Errorf("%s has Cookie %t and rate limit %q", rule.route, route.Cookie, route.Class)
				}
				// Each rule has people of its own, so that none depends on what another did.
				callers["other"], callers["owner"], callers["admin"] = s.Member(fmt.Sprint("other", i)), s.Member(fmt.Sprint("owner", i)), s.Admin(fmt.Sprint("admin", i))
				callers["moderator"] = s.Moderator(fmt.Sprint("moderator", i))
				post := callers["owner"].Publish("")
				fill := strings.NewReplacer("{login}", post.Login, "{id}", post.ID, "{report}", post.ID, "{import}", post.ID, "{invite}", "0123456789abcdef",
					"{version}", "0", "{name}", "site.js", "{tag}", "sea", "{album}", path.Base(callers["owner"].Album("Mine")),
					"{comment}", callers["owner"].Comment(post, "mine"))
				for _, role := range roles {
					checkAccess(t, rule, role, options, inBrowser(callers[role]).Do(route.Method, fill.Replace(route.Path)))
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
	admitted, want := rule.admits(role, options.MembersOnly), cmp.Or(rule.except[role], rule.status)
	switch {
	case !admitted:
		want = rule.refusal(role, options.Gateway)
	case options.MembersOnly && rule.needsStrangers:
		want = http.StatusForbidden
	case options.Gateway:
		want = cmp.Or(rule.behindGateway[role], want)
	}
	mustSignIn := !admitted && want != http.StatusForbidden && !rule.forPrograms
	if answer.Status != want || rule.audience != everybody && asksToSignIn(answer) != mustSignIn {
		t.Errorf("%s, for %s: status %d to %q; want %d, and to be asked to sign in: %t", rule.route, role, answer.Status, answer.Header.Get("Location"), want, mustSignIn)
	}
}

func TestEveryFormRefusesAnotherSite(t *testing.T) {
	s := apptest.Embedded(t, app.Options{CORSOrigins: []string{"*"}})
	owner := s.SignUp("owner")
	post := owner.Publish("untouched")
	fill := strings.NewReplacer("{login}", "owner", "{id}", post.ID)
	for _, served := range web.Routes(s.Fronts(nil).Config) {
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
