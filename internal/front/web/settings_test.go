package web_test

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAProfileIsSavedOrElseKeptInTheForm(t *testing.T) {
	browser := inBrowser(apptest.Embedded(t, app.Options{Gateway: true}).SignUp("ada"))
	wantRedirect(t, send(browser, "/app/settings", "display_name", " Ada ", "bio", "one\r\ntwo\r\n"), "/app/settings?done=saved")
	wantEqual(t, "the bio", open(t, browser, "/@ADA/").texts("class", "bio"), "one\ntwo")

	long := strings.Repeat("é", 65)
	page := wantRefusal(t, send(browser, "/app/settings", "display_name", long, "bio", "three"), 400, "The name is 65 characters long; the limit is 64.")
	wantEqual(t, "the name", page.attributes("name", "display_name", "value"), long)
	wantEqual(t, "the bio", page.texts("name", "bio"), "three")
}

func TestChangingThePasswordSignsOutOnlyTheOtherDevices(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	browser, other := inBrowser(s.SignUp("ada")), inBrowser(s.SignIn("ada"))
	wantRedirect(t, send(browser, "/app/settings/password", "password", testenv.Password, "new_password", "battery staple"), "/app/settings?done=password")
	browser.Get("/app/settings").Want(http.StatusOK)
	wantRefusal(t, send(other, "/app/settings", "bio", "late"), 401, "You are signed out, so nothing was changed. Sign in, then try again.")
	wantRedirect(t, send(s.Client, "/app/sign-in", "login", "ada", "password", "battery staple"), "/")
}

func TestDeletingAnAccountTakesItsPassword(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	browser := inBrowser(s.SignUp("ada"))
	wantRefusal(t, send(browser, "/app/settings/delete", "password", "not the password"), 401, "That is not your current password, so nothing was changed.")
	s.Get("/@ada").Want(http.StatusOK)
	wantRedirect(t, send(browser, "/app/settings/delete", "password", testenv.Password), "/?done=account-deleted")
	s.Get("/@ada").Want(http.StatusNotFound)
}

func TestDeletingAnAccountBehindAGatewayTakesItsLogin(t *testing.T) {
	browser := apptest.Embedded(t, app.Options{Gateway: true}).SignUp("ada")
	wantRefusal(t, send(browser, "/app/settings/delete", "confirm", "yes"), 400, `To confirm this, type the account's login, "ada".`)
	send(browser, "/app/settings/delete", "confirm", "@Ada ").Want(http.StatusOK)
	wantRefusal(t, browser.Get("/app/sign-in"), 403, `The login "ada" cannot be used here: it was deleted, is reserved, or looks like another; ask the site's admin.`)
}

func TestTheExportButtonGivesTheCallersPictures(t *testing.T) {
	ada := apptest.Embedded(t, app.Options{}).SignUp("ada")
	ada.Publish("")
	wantEqual(t, "the button", open(t, inBrowser(ada), "/app/settings").texts("href", "/app/export"), "Download everything")
	answer := inBrowser(ada).Get("/app/export").Want(http.StatusOK)
	wantEqual(t, "the disposition", answer.Header.Get("Content-Disposition"), "attachment; filename=img2web-ada.zip")
	archive, err := zip.NewReader(bytes.NewReader(answer.Body), int64(len(answer.Body)))
	testenv.Check(t, err)
	if !slices.ContainsFunc(archive.File, func(entry *zip.File) bool {
		file, err := entry.Open()
		testenv.Check(t, err)
		content, err := io.ReadAll(file)
		return err == nil && bytes.Equal(content, testenv.Picture(0))
	}) {
		t.Error("the zip lacks the picture")
	}
}

func TestSuspensionHidesAPersonFromAllButAdmins(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Gateway: true})
	admin, ada := s.SignUp("boss"), s.SignUp("ada")
	testenv.Check(t, s.Accounts.SetRole(t.Context(), blog.Operator, "boss", blog.Admin))
	post := ada.Publish("")
	send(ada, "/app/settings", "display_name", "Rude", "bio", "ruder")

	wantRedirect(t, send(admin, "/app/people/ada/suspend"), "/@ada?done=suspended")
	s.Get(pageOf(post)).Want(http.StatusNotFound)
	for _, path := range []string{"/@ada", "/app/people", "/users/ada/feed.atom"} {
		if bytes.Contains(bytes.ToLower(s.Get(path).Want(http.StatusOK).Body), []byte("rude")) {
			t.Errorf("%s still shows the name or bio", path)
		}
	}
	wantEqual(t, "the admin's list", open(t, admin, "/app/people").texts("class", "badge"), "Suspended|You")

	wantRedirect(t, send(admin, "/app/people/ada/reinstate"), "/@ada?done=reinstated")
	s.Get(pageOf(post)).Want(http.StatusOK)
}

func TestOnlyTheSameFormSentAgainPassesWithoutTheCurrentPassword(t *testing.T) {
	browser := inBrowser(apptest.Embedded(t, app.Options{}).SignUp("ada"))
	const change, refusal = "/app/settings/password", "That is not your current password, so nothing was changed."
	for range 2 {
		wantRefusal(t, send(browser, change, "password", "a wrong one", "new_password", testenv.Password), 401, refusal)
	}
	for range 2 {
		wantRedirect(t, send(browser, change, "password", testenv.Password, "new_password", "battery staple"), "/app/settings?done=password")
	}
	wantRefusal(t, send(browser, change, "password", "a wrong one", "new_password", "battery staple"), 401, refusal)
}
