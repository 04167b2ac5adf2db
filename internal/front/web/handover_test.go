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
