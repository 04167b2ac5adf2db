package e2e_test

import (
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

const goPublic = `.confirm:has(+ [action$="private=false"]) button`

func TestWebPostsForFollowersUnderACover(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	tour := newTour(t, browser)
	browser.Open("/app/new")
	browser.Type("[name=caption]", "Eight legs")
	browser.Eval(`(list => { list.value = "followers"; list.dispatchEvent(new Event("input", { bubbles: true })) })(document.querySelector("[name=visibility]"))`)
	browser.Tap(".covering summary")
	browser.Tap("[name=sensitive]")
	browser.Type("[name=warning]", "Spiders <b>")
	// A draft that lost its audience would be posted to everyone.
	browser.Reload()
	browser.WaitFor(valueOf("[name=visibility]"), "followers")
	browser.Choose(".dropzone input", phonePhoto(t))
	tour.checkAt("compose-covered", "[name=visibility]")
	browser.Follow(".composer .primary")
	post := ada.Get("/users/ada/posts").Posts()[0]
	if post.Visibility != "followers" || !post.Sensitive || post.Warning != "Spiders <b>" {
		t.Fatalf("the form made %+v", post)
	}

	const shown = `[".gallery img:not(.blur)", ".caption"].map(s => document.querySelector(s).checkVisibility()).join()`
	browser.WaitForText(".byline .badge", "Followers only")
	browser.WaitFor(shown, "false,false")
	browser.WaitFor(`performance.getEntriesByType("resource").some(r => r.name.includes("/images/"))`, "false")
	tour.check("covered")
	browser.Tap(".cover summary")
	browser.WaitFor(shown, "true,true")
	tour.check("uncovered")
	ada.Publish("plain")
	tour.visit("covered-tile", "/@ada")
	browser.WaitFor(countOf(`.tile img:not(.blur)`), "1")

	browser.Open("/app" + post.Path() + "/edit")
	browser.Type("[name=caption]", "!")
	browser.Follow(saveButton)
	browser.WaitForText(".byline .meta span", "edited")
	browser.WaitForText(".byline .badge", "Followers only")

	ada.Do("PATCH", "/users/ada", "private", "true").Want(http.StatusOK)
	browser.Open("/app/settings")
	browser.Tap(goPublic)
	browser.WaitFor(`document.querySelector(":popover-open").innerText.includes("1 post will become visible to anyone")`, "true")
	tour.check("going-public")
	browser.Tap(":popover-open .destructive")
	testenv.Eventually(t, "the plain post alone", func() bool {
		answer := site.Get("/users/ada/posts")
		return answer.Status == http.StatusOK && answer.Captions() == "plain"
	})
}
