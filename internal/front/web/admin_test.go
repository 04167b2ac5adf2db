package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func TestBehindAGatewayWithIDsThePagesAskForALogin(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Gateway: true, GatewayIDHeader: "X-Auth-Id", MembersOnly: true})
	_, err := s.Accounts.AddWithoutPassword(t.Context(), "taken")
	testenv.Check(t, err)
	newcomer, path := s.With("X-Auth-Id", "ada@example.com"), "/app/people"
	for range 2 {
		path = newcomer.Get(path).Want(http.StatusSeeOther).Header.Get("Location")
	}
	wantEqual(t, "where she is led", path, "/app/sign-up?next=%2Fapp%2Fpeople")
	if form := string(newcomer.Get(path).Want(http.StatusOK).Body); !strings.Contains(form, `name="login"`) || strings.Contains(form, "ada@example.com") {
		t.Errorf("the form should ask for a login, and not show the id:\n%s", form)
	}
	newcomer.Do("POST", "/app/sign-up", "login", "taken").Want(http.StatusConflict)
	wantEqual(t, "where she goes on to", newcomer.Do("POST", "/app/sign-up", "login", "Ada", "next", "/app/people").Header.Get("Location"), "/app/people")
	wantEqual(t, "who she is", newcomer.Publish("").Login, "ada")
}

func TestMembersAreFoundInAnyCaseWithTheirStorage(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Quota: 1 << 20})
	boss, ada := inBrowser(s.Admin("boss")), s.Member("ada")
	ada.Do("PATCH", "/users/ada", "display_name", "Ada Straße").Want(http.StatusOK)
	ada.Publish("")
	for _, search := range []string{"STRASSE", "@AD"} {
		page := string(boss.Get("/app/admin/members?q=" + search).Want(http.StatusOK).Body)
		if !strings.Contains(page, `id="member-ada"`) || strings.Contains(page, `id="member-boss"`) || !strings.Contains(page, "1 post, 1.3 KiB of 1.0 MiB") {
			t.Errorf("a search for %s finds:\n%s", search, page)
		}
	}
}
