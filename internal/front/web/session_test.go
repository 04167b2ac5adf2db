package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/service/account"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/testenv"
)

func cookieOf(t *testing.T, answer *testenv.Response) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	testenv.Check(t, err)
	return cookie
}

func wantOwnPostsInFeed(t *testing.T, s *apptest.Site, login blog.Login) {
	t.Helper()
	subscribed, err := s.Relations.Has(t.Context(), login, login)
	testenv.Check(t, err)
	wantEqual(t, "subscribed to themselves", fmt.Sprint(subscribed), "true")
}

func TestSigningUpSubscribesToOneselfAndSigningOutEndsTheToken(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	answer := send(s.Client, "/app/sign-up", "login", " @Zoë ", "password", testenv.Password, "next", "/app/people")
	wantRedirect(t, answer, "/app/people")
	cookie := cookieOf(t, answer)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure {
		t.Errorf("the cookie over HTTP is %s", cookie)
	}
	wantOwnPostsInFeed(t, s, "zoë")

	browser := s.With("Cookie", cookie.Name+"="+cookie.Value)
	browser.Get("/app/settings").Want(http.StatusOK)
	if cleared := cookieOf(t, send(browser, "/app/sign-out")); cleared.MaxAge >= 0 {
		t.Errorf("signing out sets %s", cleared)
	}
	wantRedirect(t, browser.Get("/app/settings"), "/app/sign-in?next=%2Fapp%2Fsettings")
}

func TestTheCookieIsSecureOnAnHTTPSSite(t *testing.T) {
	s := apptest.Embedded(t, app.Options{PublicURL: &url.URL{Scheme: "https", Host: "pictures.example"}})
	if cookie := cookieOf(t, send(s.Client, "/app/sign-up", "login", "ada", "password", testenv.Password)); !cookie.Secure {
		t.Errorf("the cookie is %s", cookie)
	}
}

func TestRefusedCredentialsKeepTheLogin(t *testing.T) {
	public, members := apptest.Embedded(t, app.Options{}), apptest.Embedded(t, app.Options{MembersOnly: true})
	public.SignUp("ada")
	for _, test := range []struct {
		site                  *apptest.Site
		form, login, password string
		status                int
		alert                 string
	}{
		{public, "sign-up", "Ada", testenv.Password, 409, `The login "ada" is taken, or looks like one that is; choose another. If you have signed up already, sign in.`},
		{public, "sign-up", "a b", testenv.Password, 400, "A login may hold only letters, digits, _, . and -."},
		{public, "sign-up", "bob", "short", 400, "The password must be at least 8 characters long."},
		{public, "sign-in", "ada", "not the password", 401, "The login or password is wrong."},
		{public, "sign-in", "bob", testenv.Password, 404, `There is no user "bob".`},
		{members, "sign-in", "bob", testenv.Password, 401, "The login or password is wrong."},
	} {
		page := wantRefusal(t, send(test.site.Client, "/app/"+test.form, "login", test.login, "password", test.password, "next", "/app/new"), test.status, test.alert)
		wantEqual(t, "the login", page.attributes("name", "login", "value"), test.login)
		wantEqual(t, "the next page", page.attributes("name", "next", "value"), "/app/new")
	}
}

func TestGuessingAPasswordIsLimited(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Limits: ratelimit.Rules{ratelimit.Login: {Limit: 2, Window: time.Hour}}})
	browser := inBrowser(s.SignUp("ada"))
	send(s.Client, "/app/sign-in", "login", "@ADA", "password", "first guess").Want(http.StatusUnauthorized)
	send(browser, "/app/settings/delete", "password", "second guess").Want(http.StatusUnauthorized)
	for _, form := range []string{"/app/sign-in", "/app/settings/password", "/app/settings/delete"} {
		send(browser, form, "login", "ada", "password", testenv.Password).Want(http.StatusTooManyRequests)
	}
}

func TestNextNeverLeavesTheSite(t *testing.T) {
	browser := inBrowser(apptest.Embedded(t, app.Options{}).SignUp("ada"))
	for next, want := range map[string]string{
		"/@ada?before=1":             "/@ada?before=1",
		"/@zoë":                      "/@zo%C3%AB",
		"":                           "/",
		"https://elsewhere.example/": "/",
		"//elsewhere.example":        "/",
		"///elsewhere.example":       "/",
		"/\t/elsewhere.example":      "/",
		"/%2Felsewhere.example/é":    "/",
		`/\elsewhere.example`:        "/%5Celsewhere.example",
		`\\elsewhere.example`:        "/",
		"javascript:void(0)":         "/",
	} {
		wantRedirect(t, browser.Get("/app/sign-in?next="+url.QueryEscape(next)), want)
	}
}

func TestAGatewaysNewcomerIsAdmittedOnTheWayToAPage(t *testing.T) {
	for _, membersOnly := range []bool{false, true} {
		s := apptest.Embedded(t, app.Options{Gateway: true, MembersOnly: membersOnly})
		browser, path := s.With(route.GatewayHeader, "Ada"), "/"
		for range 2 {
			path = browser.Get(path).Want(http.StatusSeeOther).Header.Get("Location")
		}
		wantEqual(t, "the title", open(t, browser, path).find("id", "main")[0].texts("class", "unseen"), "Your feed")
		wantOwnPostsInFeed(t, s, "ada")
		if fields := open(t, browser, "/app/settings").find("type", "password"); len(fields) > 0 {
			t.Errorf("the settings have %d password fields", len(fields))
		}

		testenv.Check(t, s.Accounts.SetSuspended(t.Context(), blog.Operator, "ada", true))
		wantRefusal(t, browser.Get("/app/sign-in"), 403, "This account is suspended; ask the site's admin.")
		wantRefusal(t, s.Get("/app/sign-in?login=bob"), 401, "People sign in to this site through its gateway, which did not say who you are.")
	}
}

func TestClosedSignUpAdmitsNobody(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Signup: account.SignupClosed})
	wantEqual(t, "the fields", open(t, s.Client, "/app/sign-up").attributes("name", "login", "name"), "")
	send(s.Client, "/app/sign-up", "login", "ada", "password", testenv.Password).Want(http.StatusForbidden)

	vouched := apptest.Embedded(t, app.Options{Signup: account.SignupClosed, Gateway: true}).With(route.GatewayHeader, "ada")
	vouched.Get("/").Want(http.StatusOK)
	wantRefusal(t, vouched.Get("/app/sign-in"), 403, "This site takes no sign-ups; ask its admin for an invitation.")
}

func TestALinkCannotPlantAHeldForm(t *testing.T) {
	page := open(t, apptest.Embedded(t, app.Options{}).Client, "/app/sign-in?held=/app/settings%3Fbio=planted")
	wantEqual(t, "the held form", page.attributes("name", "held", "value"), "")
}
