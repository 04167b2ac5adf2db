package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// handedOver returns the path of the link that an admin is shown.
func handedOver(admin pageTour) string {
	admin.WaitFor(`document.querySelector(".handover img")?.naturalWidth > 0`, "true")
	return admin.Eval(`document.querySelector(".handover .address").textContent.replace(location.origin, "")`)
}

func confirm(browser *testenv.Tab, action string) {
	browser.Tap(`.confirm:has(+ [action$="/` + action + `"]) button`)
	browser.Tap(":popover-open .destructive")
}

func TestWebTakesAFamilyFromInvitationToAResetLink(t *testing.T) {
	data := t.TempDir()
	site := startWebSite(t, "--data", data, "--feed-cache", "off", "--visibility", "members", "--signup", "closed", "--site-name", "Our family", "--quota", "1GiB")
	add := testenv.Command(t, "user", "add", "--data", data, "mum")
	add.Stdin = strings.NewReader(testenv.Password)
	testenv.Check(t, add.Run())
	testenv.Run(t, "user", "admin", "--data", data, "mum")
	mum, ada, ben := newTour(t, site.stranger()), newTour(t, site.stranger()), newTour(t, site.stranger())

	// An invitation for two admits two.
	mum.Open("/")
	sendCredentials(mum.Tab, "mum", testenv.Password)
	mum.Follow(`.tools [href="/app/admin"]`)
	mum.Follow(`.tabs [href$="/invites"]`)
	mum.Eval(`document.querySelector("[name=uses]").value = 2`)
	mum.Tap(saveButton)
	invitation := handedOver(mum)
	mum.check("invitation")
	mum.Eval(`navigator.clipboard.writeText = async text => window.copied = text`)
	mum.Tap("[data-copy]")
	mum.WaitFor(`window.copied`, site.line.URL+invitation)
	ada.visit("invited", invitation)
	ada.WaitForText("h1", "You are invited to Our family")
	sendCredentials(ada.Tab, "Ada", testenv.Password)
	ada.WaitForText("#person-mum .subscribe button", "Subscribe to mum")
	mum.Follow(".handover a.button")
	mum.WaitFor(`document.querySelector(".rows p").firstChild.data`, "1 of 2 used")
	mum.check("invitations")
	ben.Open(invitation)
	sendCredentials(ben.Tab, "ben", testenv.Password)
	site.Get(invitation).Want(http.StatusForbidden)

	// A private post shows once its reader is approved.
	ada.Follow(`.tools [href="/app/settings"]`)
	ada.Tap(`[action$="/privacy"] button`)
	ada.WaitForText(goPublic, "Make it public")
	ada.checkAt("settings-privacy", goPublic)
	ada.Follow(`.tools [href="/app/new"]`)
	ada.Choose(".dropzone input", testenv.Noise(0, 400, 400))
	ada.Type("[name=caption]", "Ben asleep")
	ada.Follow(postButton)
	post := ada.Eval(`location.pathname`)
	ben.Open(post)
	ben.WaitForText("h1", "Nothing here")
	ben.Open("/@ada")
	ben.Tap(".subscribe button")
	ben.WaitForText(".subscribe button", "Withdraw request to ada")
	ben.Tap(".actions summary")
	ben.check("private-profile")
	ada.Follow(`.tabbar [href="/@ada"]`)
	ada.Follow(`.tabs [href="/app/requests"]`)
	ada.check("requests")
	ada.Tap(`[action$="/approve"] button`)
	ada.WaitFor(countOf("#person-ben"), "0")
	ben.Follow(`.tabbar [href="/"]`)
	ben.WaitFor(shownCaptions, "Ben asleep")

	// It is reported, and removed.
	ben.Follow(".post .byline time")
	ben.Follow(`[href*="/report?post="]`)
	ben.Type("[name=reason]", "I did not agree to <b>this</b>")
	ben.check("report")
	ben.Follow(saveButton)
	ben.WaitForText(".toast", "Thank you. The moderators have your report.")
	mum.Follow(`.tabs [href$="/reports"]`)
	mum.WaitForText(".case blockquote", "I did not agree to <b>this</b>")
	mum.check("reports")
	confirm(mum.Tab, "delete")
	mum.WaitFor(countOf(".case")+` + " " + `+countOf(".exhibit"), "1 0")
	mum.WaitFor(`String(document.querySelector(".evidence img").naturalWidth > 0)`, "true")
	mum.Tap(`[action$="/settle"] button`)
	mum.WaitForText(".empty h2", "No open reports")
	ben.Follow(`.tabbar [href="/"]`)
	ben.WaitForText(".empty h2", "Your feed starts here")

	// A reset link signs its user in, and their other devices out.
	mum.Follow(`.tabs [href$="/members"]`)
	mum.check("members")
	mum.Type("[name=q]", "BE")
	mum.Follow("[role=search] button")
	mum.WaitFor(countOf(".rows > li"), "1")
	mum.Tap(`[action$="/reset"] button`)
	reset, newPhone := handedOver(mum), newTour(t, site.stranger())
	newPhone.visit("reset", reset)
	newPhone.Type("[name=new_password]", "battery staple")
	newPhone.Follow(saveButton)
	newPhone.WaitFor(`document.body.dataset.account`, "ben")
	ben.Reload()
	ben.WaitFor(`location.pathname`, "/app/sign-in")
	site.Get(reset).Want(http.StatusForbidden)
	wantQuietConsole(t, mum.Browser, ada.Browser, newPhone.Browser)
}

func TestWebMutesRemovesAndBlocksAFollower(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	site.SignUp("bob").Subscribe("ada")
	browser.Open("/@bob")
	browser.Tap(".actions summary")
	browser.Tap(`[action$="/mute"] button`)
	browser.WaitForText(".identity .badge", "Muted")
	browser.Tap(`[action$="/remove"] button`)
	browser.WaitFor(countOf(`[action$="/remove"]`), "0")
	if followers := ada.Get("/users/ada/followers").Logins(); followers != "" {
		t.Errorf("the followers are %q", followers)
	}
	confirm(browser.Tab, "block")
	browser.WaitForText(".empty h2", "You have blocked this account")

	browser.Follow(`.tools [href="/app/settings"]`)
	browser.Follow(`[href="/app/blocks"]`)
	newTour(t, browser).check("blocks")
	browser.Tap("#person-bob button")
	browser.WaitFor(countOf("#person-bob"), "0")
	browser.Follow(`[href="/app/mutes"]`)
	browser.Tap("#person-bob button")
	browser.WaitFor(countOf("#person-bob"), "0")
}
