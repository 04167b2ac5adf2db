package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func TestALinkIsShownAgainOnlyToTheAdminsBrowserAndWhileItIsGood(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	boss, ada := s.Admin("boss"), s.Member("ada")
	s.Member("cy")
	for form, use := range map[string][]string{
		"/app/admin/invites/new": {"login", "newcomer", "password", testenv.Password},
		"/app/people/cy/reset":   {"new_password", testenv.Password},
	} {
		made := send(boss, form).Want(http.StatusSeeOther)
		path, cookie := made.Header.Get("Location"), cookieOf(t, made)
		if !cookie.HttpOnly || cookie.Path != "/app/admin" || strings.Contains(path, cookie.Value) {
			t.Errorf("%s leads to %s with the cookie %s", form, path, cookie)
		}
		browser := boss.With("Cookie", cookie.Name+"="+cookie.Value)
		link := strings.TrimPrefix(open(t, browser, path).texts("class", "address"), s.URL)
		boss.Get(path).Want(http.StatusNotFound)
		ada.With("Cookie", cookie.Name+"="+cookie.Value).Get(path).Want(http.StatusForbidden)

		send(s.Client, link, use...).Want(http.StatusSeeOther)
		browser.Get(path).Want(http.StatusNotFound)
	}
}

func TestSigningOutDropsTheLinksThatTheBrowserKeeps(t *testing.T) {
	boss := apptest.Embedded(t, app.Options{}).Admin("boss")
	set := send(inBrowser(boss), "/app/sign-out").Want(http.StatusSeeOther).Header.Values("Set-Cookie")
	if !strings.Contains(strings.Join(set, "\n"), "img2web_codes=; Path=/app/admin; Max-Age=0") {
		t.Errorf("it sets only %q", set)
	}
}
