package e2e_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"strconv"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

const (
	shownCaptions = `[...document.querySelectorAll(".post .caption")].map(c => c.textContent).join(" ")`
	postButton    = ".composer button.primary"
)

// phonePhoto is as a phone held upright saves one: 4032×3024, with EXIF that says to turn it.
func phonePhoto(t *testing.T) []byte {
	var file bytes.Buffer
	testenv.Check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 4032, 3024)), nil))
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return append([]byte("\xff\xd8"+turnRight), file.Bytes()[2:]...)
}

func deletePost(browser *testenv.Tab) {
	browser.Tap(`.confirm:has(+ [action$="/delete"]) button`)
	browser.Follow(":popover-open .destructive")
	browser.WaitForText(".toast", "The post is deleted.")
}

// journey is a newcomer's first visit to a members-only site.
func journey(t *testing.T, site *testenv.Client, browser *testenv.Tab) {
	author, older := site.SignUp("author"), ""
	for i := range 24 {
		author.Upload(testenv.Picture(i), "caption", strconv.Itoa(i)).Want(http.StatusOK)
		older = " " + strconv.Itoa(i) + older
	}
	signUp(browser, "Reader")
	browser.WaitForText(".empty h2", "Your feed starts here")
	browser.Follow(`.tabbar [href="/app/people"]`)
	browser.Tap(`[action="/app/people/author/subscribe"] button`)
	browser.WaitFor(`document.activeElement.textContent`, "Unsubscribe from author")
	browser.Follow(`.tabbar [href="/"]`)

	author.Publish("new")
	browser.WaitForText(".news", "1 new post")
	browser.Follow(".news a")
	browser.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+shownCaptions+`)`, "new"+older)
	browser.WaitForText(".more", "You have seen everything. See what everyone posts")
	browser.Follow(".post:nth-child(22) .byline time")
	browser.Back()
	browser.WaitFor(isInView(".post:nth-child(22) .byline"), "true")

	const markup = `<img src=x onerror="console.error('ran')">`
	browser.Follow(`.masthead [href="/app/new"]`)
	browser.Choose(".dropzone input", phonePhoto(t))
	browser.WaitFor(`document.querySelector(".attachment img")?.naturalHeight`, "640")
	browser.Type("[name=alt]", markup)
	browser.Type("[name=caption]", markup)
	browser.Follow(postButton)
	browser.WaitForText(".toast", "Posted.")
	const photo = `document.querySelector(".post .frame img:not(.blur)")`
	browser.WaitFor(photo+`.alt + `+shownCaptions, markup+markup)
	browser.WaitFor(`(`+photo+`.naturalHeight / `+photo+`.naturalWidth).toFixed(2)`, "1.33")
	browser.WaitFor(`document.querySelector(".post .blur").naturalWidth > 0 && `+photo+`.srcset.includes("/thumbnail")`, "true")
	browser.Tap(".gallery .frame")
	browser.WaitFor(`document.querySelector(".viewer[open] img")?.naturalWidth > 0`, "true")
	browser.Tap(viewed)
	browser.WaitFor(viewedFits, "false")
	browser.Tap(".viewer form button")
	deletePost(browser)

	signOut(browser)
	browser.Back()
	browser.WaitFor(`location.pathname`, "/app/sign-in")
}

func TestWebJourney(t *testing.T) {
	site := startWebSite(t, "--visibility", "members")
	browser := site.stranger()
	journey(t, site.Client, browser.Tab)
	wantQuietConsole(t, browser)
}

func TestWebJourneyInFirefox(t *testing.T) {
	site := startWebSite(t, "--visibility", "members")
	journey(t, site.Client, testenv.NewFirefox(t, site.URL))
}

func TestWebJourneyOnCassandraWithRedisAndABucketThroughNginx(t *testing.T) {
	testenv.Slow(t)
	bucket := testenv.StartGCS(t).Setenv(t)
	site := testenv.Deploy(t, append(testenv.CassandraFlags(testenv.Keyspace(t)), "--media", bucket.URL, "--visibility", "members")...)
	browser := testenv.NewBrowser(t, site.URL)
	journey(t, site.Client, browser.Tab)
	wantQuietConsole(t, browser)
}

func TestWebWorksWithoutScripts(t *testing.T) {
	site := startWebSite(t)
	author := site.SignUp("author")
	for i := range 10 {
		author.Publish(strconv.Itoa(i))
	}
	browser := site.stranger()
	browser.DisableScripts()
	signUp(browser.Tab, "reader")

	browser.Open("/@author")
	browser.Follow(".subscribe button")
	browser.WaitForText(".subscribe button", "Unsubscribe from author")

	browser.Open("/app/new")
	browser.Tap(".without-script summary")
	browser.Choose("details [type=file]", testenv.Picture(1))
	browser.Type("details [name=alt]", "in the second field")
	browser.Type("[name=caption]", "mine")
	browser.Follow(postButton)
	browser.WaitFor(`document.querySelector(".gallery img").alt`, "in the second field")

	browser.Open("/")
	browser.WaitFor(shownCaptions, "mine 9 8 7 6 5 4 3 2 1")
	browser.Follow("[rel=next]")
	browser.WaitFor(shownCaptions, "0")
	browser.Open("/@reader")
	browser.Follow(".tile")
	deletePost(browser.Tab)
	wantQuietConsole(t, browser)
}
