package e2e_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestWebADeletedPostComesBackFromTheTrash(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	regretted, erased := ada.Publish("regretted"), ada.Publish("erased")
	ada.Do("DELETE", erased.Path()).Want(http.StatusNoContent)
	browser.Open(pageOf(regretted))
	browser.Tap(".aside .confirm button")
	browser.Follow(":popover-open .destructive")
	browser.WaitForText(".toast", "The post is deleted.")
	browser.Open("/app/settings")
	browser.Follow(`[href="/app/trash"]`)
	browser.WaitFor(`[...document.querySelectorAll(".trashed img")].map(i => i.naturalWidth)`, "16,16")
	newTour(t, browser).check("trash")

	browser.Tap("#trashed-" + erased.ID + " .confirm button")
	browser.Tap(":popover-open .destructive")
	browser.WaitFor(countOf(".trashed"), "1")
	browser.Follow(`.trashed [action$="/restore"] button`)
	browser.WaitForText(".toast", "The post is back.")
	wantPosts(t, ada, "regretted, 16:")
	wantQuietConsole(t, browser)
}

const (
	pictureBytes = `performance.getEntriesByType("resource").filter(e => e.name.includes("/images/")).reduce((sum, e) => sum + e.encodedBodySize, 0)`
	// isSettled is true once each picture that is to be loaded has been, and those on the screen are among them.
	isSettled = `[...document.querySelectorAll(".gallery .frame:first-child")].every(frame => {
		const { top, bottom } = frame.getBoundingClientRect(), picture = frame.querySelector("img:not(.blur)");
		return frame.matches(".near") ? picture.naturalWidth > 0 && performance.getEntriesByName(picture.currentSrc).length > 0 : bottom < 0 || top > 1.4 * innerHeight;
	})`
)

func TestWebAPhoneLoadsOnlyTheSizesAndPicturesThatItNeeds(t *testing.T) {
	photos := map[string][]byte{}
	for _, name := range []string{"photo-12mp.jpg", "iphone-12mp.heic"} {
		photos[name] = testenv.ReadFile(t, testenv.SampleImage(t, name))
	}
	site := startWebSite(t)
	for name, photo := range photos {
		browser, ada := site.member(name[:5])
		ada.Subscribe(ada.Login)
		// Its served copy has the same smaller sizes, and is quicker to post.
		first := ada.Upload(photo).Post()
		served := ada.Get(first.Images[0].URL).Body
		for range 9 {
			contentType, form := testenv.MultipartForm(t, [][]byte{served, served, served})
			ada.Send("POST", "/post", contentType, form).Want(http.StatusOK)
		}
		browser.EmulatePhone(390, 844, 3)
		browser.Open("/")
		wantAtMost := func(what string, most int) {
			browser.WaitFor(isSettled, "true")
			bytes, err := strconv.Atoi(browser.Eval(pictureBytes))
			testenv.Check(t, err)
			if t.Logf("%s: %s took %d bytes", name, what, bytes); bytes > most {
				t.Errorf("%s: that is over %d", name, most)
			}
		}
		wantAtMost("the first screen", 800_000)
		for i := range 10 {
			browser.Eval(fmt.Sprintf(`document.querySelectorAll(".gallery")[%d].scrollIntoView()`, i))
			browser.WaitFor(isSettled, "true")
		}
		wantAtMost("ten posts", 3_000_000)
		browser.WaitFor(`[...document.querySelectorAll(".near img:not(.blur)")].filter(i => i.currentSrc.endsWith("/medium")).length`, "10")

		browser.SwipeLeft(".carousel .slides")
		browser.WaitFor(`document.querySelector(".carousel .frame:nth-child(2) img:not(.blur)").naturalWidth > 0`, "true")
		browser.WaitFor(`document.querySelector("[data-largest]").dataset.largest`, first.Images[0].URL+"/large")
	}
}
