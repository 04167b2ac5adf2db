package e2e_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func isInView(selector string) string {
	return fmt.Sprintf(`(box => box?.top >= 0 && box.bottom <= innerHeight)(document.querySelector(%q)?.getBoundingClientRect())`, selector)
}

func TestWebFeedComesBackToTheSamePlace(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	var posts []testenv.Post
	for i := range 95 {
		posts = append(posts, ada.Publish(strconv.Itoa(i)))
	}
	eightieth := `[id="` + posts[15].ID + `"]`
	top := `Math.round(document.querySelector('` + eightieth + `')?.getBoundingClientRect().top)`
	browser.Open("/")
	browser.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+countOf(eightieth)+`)`, "1")
	browser.Eval(`document.querySelector('` + eightieth + `').scrollIntoView({block: "center"})`)
	place := browser.Eval(top)

	browser.Follow(eightieth + " time")
	browser.Back()
	browser.WaitFor(top, place)

	for range 12 {
		ada.Publish("pushes the others down")
	}
	browser.Reload()
	browser.WaitFor(top, place)

	browser.Follow(`.tabbar [href="/"]`)
	browser.WaitFor(`scrollY + " " + (`+countOf(".post")+` < 80)`, "0 true")
}

func TestWebBackShowsWhatHasChanged(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	site.SignUp("bob")
	ada.Publish("stays")
	ada.Publish("goes")

	browser.Open("/app/people")
	browser.Follow(`.name[href="/@bob"]`)
	browser.Tap(".subscribe button")
	browser.WaitForText(".subscribe button", "Unsubscribe from bob")
	browser.Back()
	browser.WaitForText(".subscribe button", "Unsubscribe from bob")

	browser.Open("/")
	browser.Follow(".post time")
	deletePost(browser.Tab)
	browser.Back()
	browser.WaitFor(shownCaptions, "stays")
}

func TestWebShowsNothingPrivateAfterSigningOut(t *testing.T) {
	browser, ada := startWebSite(t, "--visibility", "members").member("ada")
	post := ada.Publish("private")
	browser.Open(pageOf(post))
	browser.WaitFor(`document.querySelector(".gallery img").naturalWidth`, "16")
	signOut(browser.Tab)
	browser.Back()
	browser.WaitFor(`location.pathname + `+shownCaptions, "/app/sign-in")
	browser.Open(post.Images[0].URL)
	browser.WaitFor(`location.pathname`, "/app/sign-in")
}

func TestWebSubscribingUpdatesTheFollowersOrSaysWhyNot(t *testing.T) {
	site := startWebSite(t)
	browser, _ := site.member("ada")
	site.SignUp("bob")
	browser.Open("/app/people/bob/followers")
	browser.Eval(`window.isSamePage = true`)

	site.setFault(offline)
	browser.Tap(".subscribe button")
	browser.WaitForText(".toast", "No answer came, so that may not have gone through. Check your connection, then try again.")
	site.setFault(nil)
	browser.Tap(".subscribe button")
	browser.WaitForText(".directory .name", "ada")
	browser.WaitFor(`window.isSamePage + " " + `+countOf(".toast, .empty"), "true 0")
	browser.Tap(".subscribe button")
	browser.WaitForText(".empty h2", "No followers yet")
}

func TestWebSubscribingFarDownAListKeepsThePlace(t *testing.T) {
	site := startWebSite(t, "--auth", "gateway")
	for i := range 40 {
		site.SignUp(fmt.Sprintf("p%02d", i))
	}
	site.setFault(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		r.Header.Set("X-Forwarded-User", "p00")
		site.ServeHTTP(w, r)
	})
	browser := site.stranger()
	browser.Open("/app/people")
	browser.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+countOf(".directory > li")+`)`, "40")
	browser.Tap("#person-p30 .subscribe button")
	browser.WaitForText("#person-p30 .subscribe button", "Unsubscribe from p30")
	browser.WaitFor(isInView("#person-p30 .subscribe")+` && `+countOf(".directory > li"), "40")
}

func TestWebNoticeCountsOnlyWhatThereIsToShow(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	bob := site.SignUp("bob")
	ada.Subscribe("bob")
	browser.Open("/")
	post := bob.Publish("regretted")
	browser.WaitForText(".news", "1 new post")
	bob.Do(http.MethodDelete, post.Path()).Want(http.StatusNoContent)
	browser.WaitForText(".news", "")

	site.setFault(offline)
	site.line.CloseClientConnections()
	bob.Publish("missed")
	bob.Publish("missed too")
	site.setFault(nil)
	browser.WaitForText(".news", "2 new posts")
}

func TestWebAdminsRemoveAndSuspendAndAFollowerCanStillLeave(t *testing.T) {
	data := t.TempDir()
	site := startWebSite(t, "--data", data, "--feed-cache", "off")
	admin, _ := site.member("boss")
	browser, ada := site.member("ada")
	testenv.Run(t, "user", "admin", "--data", data, "boss")
	square := site.SignUp("bob").Upload(testenv.Noise(0, 400, 400)).Post()
	ada.Subscribe("bob")

	admin.Open(pageOf(square))
	deletePost(admin.Tab)
	admin.Tap(`.confirm:has(+ [action$="/suspend"]) button`)
	admin.Tap(":popover-open .destructive")
	admin.WaitForText(".identity .badge", "Suspended")

	browser.Open("/app/people/ada/subscriptions")
	browser.WaitForText("#person-bob .badge", "Suspended")
	browser.Tap("#person-bob .subscribe button")
	browser.WaitForText(".empty h2", "No subscriptions yet")
}

func TestWebLeadsAStrayAddressToAPage(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	post := ada.Publish("")
	for typed, want := range map[string]string{
		"/settings":                      "/app/settings",
		"/app/people/":                   "/app/people",
		"/app/settings/password":         "/app/settings",
		"/app/sign-out":                  "/app/settings",
		"/app/people/ada/unsubscribe":    "/@ada",
		"/app" + post.Path() + "/delete": pageOf(post),
		"/nothing/here":                  "/nothing/here",
	} {
		browser.Open(typed)
		browser.WaitFor(`document.contentType + " " + location.pathname`, "text/html "+want)
	}
}
