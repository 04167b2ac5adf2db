package e2e_test

import (
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/service/oauth"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAnAppIsConnectedAndDisconnectedOnAPhone(t *testing.T) {
	s := startWebSite(t)
	browser, _ := s.member("ada")
	s.SignUp("bob")
	var app testenv.App
	s.Do("POST", "/api/v1/apps", "client_name", "A <phone> app with a rather long name", "redirect_uris", oauth.OutOfBand, "scopes", "read write").Want(http.StatusOK).Decode(&app)
	request, tour := "/oauth/authorize?response_type=code&scope=read+write&client_id="+app.ID, newTour(t, browser)

	browser.Open(request)
	tour.check("consent")
	browser.Follow("[value=deny]")
	browser.WaitForText("h1", "Not connected")

	browser.Open(request)
	browser.Follow("[value=switch]")
	sendCredentials(browser.Tab, "bob", testenv.Password)
	browser.WaitForText(".heading p", "This app asks to use your account, @bob.")
	browser.Follow("[value=allow]")
	tour.check("code")
	phone := s.With("Authorization", "Bearer "+s.Trade(app, browser.Eval(`document.querySelector("#code").textContent`)).AppToken())
	wantText(t, string(phone.Get("/api/v1/accounts/verify_credentials").Body), `"acct":"bob"`)

	browser.Open("/app/settings")
	browser.WaitForText(".connection strong", "A <phone> app with a rather long name")
	tour.checkAt("connected-apps", "#apps")
	browser.Tap(".connection button")
	browser.WaitFor(countOf(".connection"), "0")
	phone.Get("/api/v1/timelines/home").Want(http.StatusUnauthorized)
	wantQuietConsole(t, browser)
}
