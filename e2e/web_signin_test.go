package e2e_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebSigningInOnTheWayToADownloadLeadsToItsLink(t *testing.T) {
	site := startWebSite(t, "--originals", "file://"+t.TempDir(), "--visibility", "members")
	post := site.SignUp("ada").Publish("")
	for download, link := range map[string]string{"/app/export": `[href="/app/export"]`, post.Images[0].URL + "/original": ".originals summary"} {
		browser := site.stranger()
		browser.DownloadTo(t.TempDir())
		browser.Open(download)
		sendCredentials(browser.Tab, "ada", testenv.Password)
		browser.WaitFor(isUncovered(link), "true")
	}
}

// linkFrom returns the path of the link that a command prints.
func linkFrom(t *testing.T, site *webSite, command ...string) string {
	return regexp.MustCompile(`/app/\S+`).FindString(testenv.Run(t, append([]string{"user", command[0], "--data", site.data}, command[1:]...)...))
}

func TestWebSigningInAfterAUsedResetLinkLeadsHome(t *testing.T) {
	site := startWebSite(t)
	site.SignUp("ada")
	link := linkFrom(t, site, "reset", "ada")
	site.Do(http.MethodPost, link, "new_password", "battery staple").Want(http.StatusSeeOther)
	browser := site.stranger()
	browser.Open(link)
	browser.WaitForText("main [role=alert] a", "If you have set a new password already, sign in.")
	browser.Follow(`.tools [href^="/app/sign-in"]`)
	sendCredentials(browser.Tab, "ada", "battery staple")
	browser.WaitForText("h1", "Your feed")
}

func TestWebNewcomerWhoseAnswerWasLostIsToldToSignIn(t *testing.T) {
	site := startWebSite(t, "--signup", "closed")
	invitation, browser := linkFrom(t, site, "invite"), site.stranger()
	browser.Open(invitation)
	browser.Type("[name=login]", "ada")
	browser.Type("[name=password]", testenv.Password)
	site.setFault(onForms(answerLost, working))
	browser.Tap(".door button")
	browser.WaitFor(countOf(".problem:not(:empty)"), "1")
	site.setFault(nil)
	browser.Tap(".door button")
	const advice, words = "main [role=alert] a", "If you have signed up already, sign in."
	browser.WaitForText(advice, words)
	browser.Reload()
	browser.WaitForText(advice, words)
	browser.Follow(advice)
	sendCredentials(browser.Tab, "ada", testenv.Password)
	browser.WaitFor(`document.body.dataset.account`, "ada")
}

func TestWebLinkThatAnAdminMadeIsStillThereAfterBack(t *testing.T) {
	site := startWebSite(t, "--feed-cache", "off")
	browser := site.browserOf(site.admin("boss"))
	site.SignUp("ada")
	const address = `document.querySelector(".handover .address")?.textContent.replace(location.origin, "")`
	var link string
	for _, form := range []struct{ page, button string }{{"/app/admin/members", buttonOf("/ada/reset")}, {"/app/admin/invites", saveButton}} {
		browser.Open(form.page)
		browser.Tap(form.button)
		link = handedOver(newTour(t, browser))
		browser.Follow(".handover a.button")
		browser.Back()
		browser.WaitFor(address, link)
	}
	browser.Open("/app/admin/invites")
	browser.Follow(".rows a")
	browser.WaitFor(address, link)
}

func TestWebSaysThatANewPasswordDisconnectsApps(t *testing.T) {
	browser, _ := startWebSite(t).member("ada")
	browser.Open("/app/settings")
	browser.WaitForText("#password-hint", "At least 8 characters. Your other devices will be signed out, and your apps disconnected.")
}
