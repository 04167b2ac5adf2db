package e2e_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/img2web/img2web/internal/testenv"
)

const (
	profileForm  = `[action="/app/settings"]`
	passwordForm = `[action="/app/settings/password"]`
	saveButton   = "main button.primary"
)

func bioOf(client *testenv.Client, login string) string {
	var profile struct{ Bio string }
	client.Get("/users/" + login).Want(http.StatusOK).Decode(&profile)
	return profile.Bio
}

func TestWebRefusesAFormOfAnotherAccount(t *testing.T) {
	site := startWebSite(t)
	first, _ := site.member("ada")
	first.Open("/app/settings")
	first.Type("[name=bio]", "Ada's")
	second := first.NewTab()
	second.Open("/")
	signOut(second.Tab)
	signUp(second.Tab, "bob")

	first.Tap(profileForm + " .row button")
	first.WaitForText(profileForm+" .problem", "This page was opened as @ada, but you are now signed in as @bob, so nothing was changed; reload the page.")
	first.Reload()
	first.WaitFor(valueOf("[name=bio]"), "")
	if bio := bioOf(site.Client, "bob"); bio != "" {
		t.Errorf("the other account's bio is %q", bio)
	}
}

func TestWebWarnsBeforeErasingANewerEdit(t *testing.T) {
	first, ada := startWebSite(t).member("ada")
	edit := "/app" + ada.Publish("a").Path() + "/edit"
	second := first.NewTab()
	first.Open(edit)
	second.Open(edit)
	second.Type("[name=caption]", " newer")
	second.Follow(saveButton)

	first.Type("[name=caption]", " older")
	first.Tap(saveButton)
	first.WaitForText(".problem", "This post has been edited since you opened this form: its caption is “a newer”, and its visibility is public; save again to replace that edit with yours.")
	first.Follow(saveButton)
	first.WaitFor(shownCaptions, "a older")
}

func TestWebChangesAPasswordOnceAndKeepsTheOtherFormsText(t *testing.T) {
	site := startWebSite(t)
	browser, _ := site.member("ada")
	browser.Open("/app/settings")
	browser.Type("[name=bio]", "half typed")
	browser.Type(passwordForm+" [name=password]", testenv.Password)
	browser.Type("[name=new_password]", "battery staple")

	var sent atomic.Int32
	slow := make(chan struct{})
	site.setFault(onForms(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		sent.Add(1)
		<-slow
		site.ServeHTTP(w, r)
	}, working))
	x, y := browser.Point(passwordForm + " .row button")
	browser.Do(chromedp.TapXY(x, y), chromedp.TapXY(x, y))
	close(slow)
	browser.WaitForText(".toast", "Your password is changed, your other devices are signed out, and your apps are disconnected.")
	browser.WaitFor(valueOf("[name=bio]")+`+ "|" + `+valueOf("[name=new_password]"), "half typed|")
	if sent.Load() != 1 {
		t.Errorf("the form was sent %d times", sent.Load())
	}
	wantQuietConsole(t, browser)
}

func TestWebKeepsTextThroughBeingSignedOut(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	browser.Open("/app/new")
	browser.Type("[name=caption]", "a caption")
	browser.Open("/app/settings")
	browser.Type("[name=bio]", "a bio")
	ada.Do(http.MethodPost, "/logout").Want(http.StatusNoContent)
	browser.Tap(profileForm + " .row button")
	browser.WaitForText(profileForm+" .problem", "You are signed out. Sign in again in a new tab, then come back and try once more.")

	browser.Reload()
	sendCredentials(browser.Tab, "ada", testenv.Password)
	browser.Tap(profileForm + " .row button")
	browser.WaitForText(".toast", "Your changes are saved.")
	if bio := bioOf(site.Client, "ada"); bio != "a bio" {
		t.Errorf("the bio is %q", bio)
	}
	browser.Open("/app/new")
	browser.WaitFor(valueOf("[name=caption]"), "a caption")

	// Signing out on purpose leaves nothing behind.
	signOut(browser.Tab)
	browser.WaitFor(`JSON.stringify(sessionStorage).includes("a caption")`, "false")
}

func TestWebSetsAndRemovesAnAvatarInPlace(t *testing.T) {
	browser, _ := startWebSite(t).member("ada")
	const shown = `document.querySelector(".portrait img")?.naturalWidth > 0`
	browser.Open("/app/settings")
	browser.Choose(".portrait [type=file]", testenv.Noise(0, 300, 200))
	browser.Tap(".portrait button.strong")
	browser.WaitFor(shown, "true")
	newTour(t, browser).checkAt("avatar", ".portrait")
	browser.Tap(`[action$="/avatar/remove"] button`)
	browser.WaitForText(".portrait .avatar", "A")
}

func TestWebHoldsAPlainFormThroughSigningIn(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	browser.Open("/app/settings")
	browser.Type("[name=bio]", "a bio")
	ada.Do(http.MethodPost, "/logout").Want(http.StatusNoContent)
	// This sends it as a browser without scripts would.
	browser.Eval(`document.querySelector('` + profileForm + `').submit()`)
	browser.Type("[name=login]", "ada")
	browser.Type("[name=password]", testenv.Password)
	browser.Tap(".door button")
	browser.WaitForText("h1", "Not sent yet")
	newTour(t, browser).check("held")
	browser.Tap(saveButton)
	browser.WaitForText(".toast", "Your changes are saved.")
	if bio := bioOf(site.Client, "ada"); bio != "a bio" {
		t.Errorf("the bio is %q", bio)
	}
}

func TestWebSubscribesAStrangerOnceTheyHaveSignedUp(t *testing.T) {
	site := startWebSite(t)
	site.SignUp("zoë")
	browser := site.stranger()
	browser.Open("/@zoë")
	browser.Follow(".identity .strong")
	browser.Follow(`.door [href^="/app/sign-up"]`)
	sendCredentials(browser.Tab, "ada", testenv.Password)
	browser.WaitForText(".subscribe button", "Unsubscribe from zoë")
}

func TestWebSaysInMinutesHowLongALockOutLasts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	server := testenv.Serve(t, "--data", t.TempDir(), "--rate-limit", "login=1/10m")
	server.SignUp("ada")
	browser := testenv.NewBrowser(t, server.URL)
	browser.Open("/app/sign-in")
	browser.Type("[name=login]", "ada")
	browser.Type("[name=password]", "not the password")
	browser.Tap(".door button")
	browser.WaitForText(".problem", "The login or password is wrong.")
	browser.Tap(".door button")
	browser.WaitForText(".problem", "Too many login requests; try again in 10 minutes.")
}

const cancelledTooLate = "It had all been sent, so the site may have taken it. Reload the page to see."

func TestWebCancelHoldsStillWhileAnUploadGoesOn(t *testing.T) {
	site := startWebSite(t)
	browser, _ := site.member("ada")
	site.setFault(onForms(stalled, working))
	// It is measured from the form's corner, since the page may scroll.
	const cancelAt = `(form => {
		const cancel = form.querySelector("[data-cancel]").getBoundingClientRect(), corner = form.getBoundingClientRect();
		return [cancel.x - corner.x, cancel.y - corner.y].map(Math.round).join();
	})(document.querySelector("form[aria-busy]"))`
	for _, upload := range []struct{ page, form string }{
		{"/app/settings", `[action$="/avatar"]`}, {"/app/settings", "#import form"},
	} {
		browser.Open(upload.page)
		browser.Eval(`addEventListener("submit", () => window.cancelWasAt = ` + cancelAt + `)`)
		browser.Choose(upload.form+" [type=file]", testenv.Picture(0))
		for _, width := range []int64{320, testenv.PhoneWidth, 1280} {
			browser.Emulate(width, testenv.PhoneHeight, "light")
			browser.Tap(upload.form + " > .row > button")
			browser.WaitForText(upload.form+" .sending .meta", "Working on it…")
			if was, is := browser.Eval("cancelWasAt"), browser.Eval(cancelAt); was != is {
				t.Errorf("at %d px, Cancel in %s moved from %s to %s", width, upload.form, was, is)
			}
			browser.Tap(upload.form + " [data-cancel]")
			browser.WaitForText(upload.form+" .problem", cancelledTooLate)
		}
	}
}
