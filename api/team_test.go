package api_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func apply(s *apptest.Site, login string, pairs ...string) *testenv.Response {
	return s.Do("POST", "/users", append([]string{"login", login, "password", testenv.Password}, pairs...)...)
}

func TestAnApplicantWaitsUntilAModeratorAnswers(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := serveOn(t, database, app.Options{Signup: account.SignupByApproval})
		mo, boss := s.Moderator("mo"), s.Admin("boss")
		equal(t, "the answer", string(apply(s, "Zoe", "reason", "I take <pictures>").Want(http.StatusAccepted).Body), `{"login":"zoe"}`+"\n")
		apply(s, "spam").Want(http.StatusAccepted)
		for _, taken := range []string{"zoe", "mo"} {
			apply(s, taken).WantProblem(http.StatusConflict, "login_taken")
		}
		s.Do("POST", "/login", "login", "zoe", "password", testenv.Password).WantProblem(http.StatusForbidden, "awaiting_approval")
		s.Do("POST", "/login", "login", "zoe", "password", "a wrong guess").Want(434)
		s.Get("/users/Zoe").Want(http.StatusNotFound)
		page := mo.Get("/applicants?limit=1")
		contains(t, string(page.Body), `"reason":"I take \u003cpictures\u003e"`)
		equal(t, "the applicants", page.Logins()+" "+mo.Get(page.Link("next")).Logins(), "zoe spam")

		for range 2 {
			mo.Do("POST", "/applicants/zoe").Want(http.StatusNoContent)
			mo.Do("DELETE", "/applicants/spam").Want(http.StatusNoContent)
		}
		mo.Do("POST", "/applicants/spam").Want(http.StatusNotFound)
		equal(t, "the applicants at last", mo.Get("/applicants").Logins(), "")
		var profile struct {
			JoinedAt time.Time `json:"joined_at"`
		}
		s.SignIn("zoe").Get("/users/zoe").Decode(&profile)
		equal(t, "she has just joined", time.Since(profile.JoinedAt) < time.Hour, true)

		var invite struct{ Code string }
		boss.Do("POST", "/invites").Decode(&invite)
		apply(s, "spam", "invite", invite.Code).Want(http.StatusCreated)
	})
}

func TestAnOutsideIDAppliesOnceHoweverOftenItSignsIn(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := serveOn(t, database, app.Options{Gateway: true, GatewayIDHeader: "X-Id", Signup: account.SignupByApproval})
		key, zoe := s.Key("backend"), s.With("X-Id", "17")
		for range 2 {
			zoe.Do("POST", "/login").Want(http.StatusAccepted)
		}
		key.Do("DELETE", "/applicants/"+key.Get("/applicants").Logins()).Want(http.StatusNoContent)
		zoe.Do("POST", "/login", "login", "zoe").Want(http.StatusAccepted)
		s.With("X-Id", "18").Do("POST", "/login", "login", "zoe").Want(http.StatusConflict)
		key.Get("/bindings?id=17").Want(http.StatusNotFound)
		key.Do("POST", "/applicants/zoe").Want(http.StatusNoContent)
		zoe.Get("/feed").Want(http.StatusOK)
		contains(t, string(key.Get("/bindings?id=17").Body), `"zoe"`)
	})
}

func TestAnInvitedPersonDoesNotShareTheStrangersLimit(t *testing.T) {
	s := serve(t, app.Options{Limits: ratelimit.Rules{ratelimit.Signup: {Limit: 1, Window: time.Hour}}})
	var invite struct{ Code string }
	s.Admin("boss").Do("POST", "/invites", "uses", "2").Decode(&invite)
	apply(s, "first").Want(http.StatusCreated)
	apply(s, "second").Want(http.StatusTooManyRequests)
	apply(s, "second", "invite", "made up").Want(http.StatusTooManyRequests)
	apply(s, "ada", "invite", invite.Code).Want(http.StatusCreated)
	s.Do("POST", "/app/sign-up", "login", "bob", "password", testenv.Password, "invite", invite.Code).Want(http.StatusSeeOther)
}

func TestNobodyOverrulesTheirEqual(t *testing.T) {
	s := serve(t, app.Options{})
	founder, second, mo, key := s.Admin("founder"), s.Admin("second"), s.Moderator("mo"), s.Key("backend")
	s.Moderator("max")
	for _, attempt := range []struct {
		by    *testenv.Client
		query string
	}{{second, ""}, {mo, ""}, {key, ""}, {key, "login=second"}, {key, "login=founder"}} {
		for _, request := range []string{"DELETE /users/founder?", "POST /users/founder/reset?", "PUT /users/founder/suspension?", "PUT /users/founder/role?role=member&"} {
			method, path, _ := strings.Cut(request, " ")
			attempt.by.Do(method, path+attempt.query).WantProblem(http.StatusForbidden, "forbidden")
		}
	}
	mo.Do("PUT", "/users/max/suspension").Want(http.StatusForbidden)
	founder.Do("PUT", "/users/founder/role", "role", "member").Want(http.StatusForbidden)
	equal(t, "the log", string(founder.Get("/audit").Body), "[]\n")

	var reset struct{ Code string }
	second.Do("POST", "/users/max/reset").Want(http.StatusCreated).Decode(&reset)
	founder.Do("PUT", "/users/max/role", "role", " Admin ").Want(http.StatusNoContent)
	s.Do("POST", "/reset", "code", reset.Code, "new_password", "taken over").Want(http.StatusForbidden)
}

func TestEveryActOfStaffAndKeysIsInTheLog(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := serveOn(t, database, app.Options{Signup: account.SignupByApproval})
		boss, key, ada, mo := s.Admin("boss"), s.Key("Backend"), s.Member("ada"), s.Member("mo")
		post := ada.Publish("")
		comment := ada.Comment(post, "hello")
		var report, invite struct{ ID string }
		mo.Do("POST", "/reports", "username", "ada").Decode(&report)
		boss.Do("POST", "/invites").Decode(&invite)
		apply(s, "zoe")
		apply(s, "spam")
		want := []string{"boss invite.create "}
		for _, step := range []struct {
			by           *testenv.Client
			request, act string
		}{
			{boss, "PUT /users/mo/role?role=moderator", "boss user.role mo"},
			{mo, "POST /applicants/zoe", "mo applicant.admit zoe"},
			{mo, "DELETE /applicants/spam", "mo applicant.decline spam"},
			{mo, "DELETE /reports/" + report.ID, "mo report.settle ada"},
			{mo, "DELETE " + post.Path() + "/comments/" + comment, "mo comment.remove ada"},
			{mo, "DELETE " + post.Path(), "mo post.remove ada"},
			{key, "POST /subscribe?login=ada&username=mo", ""},
			{boss, "DELETE " + boss.Publish("").Path(), ""},
			{key, "PUT /users/ada/suspension", "key:backend user.suspend ada"},
			{key, "DELETE /users/ada/suspension?login=boss", "key:backend user.reinstate ada"},
			{key, "POST /users?login=bot", "key:backend user.add bot"},
			{boss, "POST /users/ada/reset", "boss user.reset ada"},
			{boss, "DELETE /users/ada/avatar", "boss avatar.remove ada"},
			{boss, "DELETE /invites/" + invite.ID, "boss invite.revoke "},
			{boss, "PUT /about?rules=Be+kind", "boss about.edit "},
			{boss, "DELETE /stats", "boss stats.reset "},
			{boss, "DELETE /users/ada", "boss user.delete ada"},
			{boss, "DELETE /users/mo", "boss user.delete mo"},
		} {
			method, path, _ := strings.Cut(step.request, " ")
			if answer := step.by.Do(method, path); answer.Status >= http.StatusBadRequest {
				t.Fatalf("%s: %s", step.request, answer.Body)
			}
			if step.act != "" {
				want = slices.Insert(want, 0, step.act)
			}
		}
		var got []string
		for next := "/audit?limit=5"; next != ""; {
			var acts []struct{ Login, Action, Username string }
			page := boss.Get(next)
			page.Decode(&acts)
			for _, act := range acts {
				got = append(got, act.Login+" "+act.Action+" "+act.Username)
			}
			next = page.Link("next")
		}
		equal(t, "the log", strings.Join(got, "\n"), strings.Join(want, "\n"))
	})
}

func TestAKeyActsAsTheUserWhomItNames(t *testing.T) {
	s := serve(t, app.Options{MembersOnly: true, Signup: account.SignupClosed})
	key := s.Key("backend")
	key.Do("POST", "/users", "login", "ada", "id", "auth0|17").Want(http.StatusCreated)
	key.Do("POST", "/users", "login", "bob", "id", "auth0|17").Want(http.StatusConflict)
	contains(t, string(key.Get("/bindings?id=auth0|17").Body), `"ada"`)
	made := key.Upload(testenv.Picture(0), "login", "ada", "visibility", "followers").Post()
	equal(t, "the author", made.Login, "ada")
	contains(t, key.Upload(testenv.Picture(0)).WantProblem(http.StatusBadRequest, "invalid_parameter"), "login is required")
	key.Get("/app/admin").Want(http.StatusSeeOther)
	key.Get("/api/v1/timelines/home").Want(http.StatusUnauthorized)

	signed := key.Get(made.Path() + "?images=signed").Post().Images[0].URL
	s.Get(signed).Want(http.StatusOK)
	testenv.Check(t, s.Accounts.DeleteKey(t.Context(), "BACKEND"))
	s.Get(signed).Want(http.StatusNotFound)
	key.Get("/audit").Want(http.StatusUnauthorized)
}

func TestTheAboutPageReachesStrangersAndApps(t *testing.T) {
	s := serve(t, app.Options{MembersOnly: true})
	boss := s.Admin("boss")
	equal(t, "at first", string(s.Get("/about").Body), `{"about":"","rules":"","contact":""}`+"\n")
	boss.Do("PUT", "/about", "about", "A <b>club</b> by @boss\nSince 1990", "rules", "1. Be kind\r\n\r\n - No ads \n").Want(http.StatusNoContent)
	boss.Do("PUT", "/about", "contact", "ada@example.com").Want(http.StatusNoContent)
	boss.Do("PUT", "/about", "contact", strings.Repeat("a", 501)).Want(http.StatusBadRequest)
	for path, want := range map[string]string{
		"/about":                                `"rules":"1. Be kind\r\n\r\n - No ads \n","contact":"ada@example.com"`,
		"/api/v1/instance/rules":                `[{"hint":"","id":"1","text":"Be kind"},{"hint":"","id":"2","text":"No ads"}]`,
		"/api/v2/instance":                      `"email":"ada@example.com"`,
		"/api/v1/instance/extended_description": `A \u0026lt;b\u0026gt;club`,
		"/app/about":                            "A &lt;b&gt;club&lt;/b&gt; by @boss",
		"/app/sign-up":                          ">No ads</li>",
		"/robots.txt":                           "Disallow: /\n",
	} {
		contains(t, string(s.Get(path).Want(http.StatusOK).Body), want)
	}
	equal(t, "a public site shuts crawlers out", strings.Contains(string(serve(t, app.Options{}).Get("/robots.txt").Body), "Disallow: /\n"), false)
}

func TestOnlyPublicPicturesAreAddressedAtTheCDN(t *testing.T) {
	const cdn = "https://cdn.example.com/photos"
	s := serve(t, app.Options{ImageURL: cdn})
	ada := s.Member("ada")
	made, phone := ada.Publish(""), ada.Connect(s.RegisterApp("Phone"), "read")
	path := "/images/ada/" + made.ID + "/0"
	equal(t, "the address", made.Images[0].URL, cdn+path)
	contains(t, s.Get("/@ada").Header.Get("Content-Security-Policy"), "img-src 'self' "+cdn+"/ ")
	for _, isPrivate := range []bool{false, true} {
		ada.Do("PATCH", "/users/ada", "private", strconv.FormatBool(isPrivate)).Want(http.StatusOK)
		for _, answer := range []*testenv.Response{
			ada.Get("/users/ada/posts"), ada.Get("/users/ada/posts?images=signed"), ada.Get("/@ada"), ada.Get("/@ada/" + made.ID),
			ada.Get("/users/ada/feed.atom"), phone.Get("/api/v1/timelines/home"),
		} {
			body := string(answer.Want(http.StatusOK).Body)
			contains(t, body, path)
			equal(t, "it is at the CDN", strings.Contains(body, cdn+path), !isPrivate)
			equal(t, "an address has two starts", strings.Contains(body, s.URL+cdn), false)
		}
	}
}
