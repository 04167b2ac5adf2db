package e2e_test

import (
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebPushGoesFromTheSettingsToANotification(t *testing.T) {
	site, device := startWebSite(t, "--visibility", "members", "--home", "everyone", "--allow-outgoing", "127.0.0.1"), testenv.NewDevice(t)
	bob, browser := site.SignUp("bob"), testenv.NewPushBrowser(t, site.line.URL, device)
	browser.Open("/app/sign-up")
	browser.Type("[name=display_name]", "María José")
	browser.WaitFor(valueOf("[name=login]"), "maría")
	browser.Type("[name=password]", testenv.Password)
	browser.Follow(".door button")

	const shownState = `document.querySelector("[data-push-state]:not([hidden])").dataset.pushState`
	browser.Follow(`main [href="/app/settings#push"]`)
	browser.Tap("[data-push-state=off] button")
	browser.WaitFor(shownState, "on")
	post := bob.Publish("A <new> puppy")
	push := device.Await(1)
	browser.WaitFor("localStorage.key_", push.SiteKey)

	browser.DeliverPush(push.JSON)
	browser.WaitFor(`navigator.serviceWorker.ready.then(worker => worker.getNotifications()).then(all => all.map(n => [n.title, n.body, n.data].join(" | ")))`,
		"bob posted | A <new> puppy | "+pageOf(post))

	browser.Reload()
	browser.Tap("[data-push-state=on] button")
	browser.WaitForText(".toast", "This device will no longer be told.")
	browser.WaitFor(shownState, "off")
	wantQuietConsole(t, browser)
}
