package e2e_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/img2web/img2web/internal/testenv"
)

const (
	viewed    = ".viewer[open] img"
	viewedBox = `document.querySelector(".viewer[open] img").getBoundingClientRect()`
	// viewedFits is whether the whole picture is on the screen.
	viewedFits = `(box => box.width <= innerWidth && box.height <= innerHeight)(` + viewedBox + `)`
)

func grey(t *testing.T, width, height int) []byte {
	var file bytes.Buffer
	testenv.Check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return file.Bytes()
}

func openViewer(browser *testenv.Browser) {
	browser.Tap(".gallery .frame")
	browser.WaitFor(`document.querySelector("`+viewed+`")?.naturalWidth > 0`, "true")
}

func TestWebBackClosesTheViewer(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	post := ada.Publish("")
	const where = `location.pathname + " " + document.querySelector(".viewer").open`
	browser.Open("/app/people")
	browser.Open(pageOf(post))
	openViewer(browser)
	browser.Eval(`setTimeout(() => history.back())`)
	browser.WaitFor(where, pageOf(post)+" false")
	browser.Eval(`history.forward()`)
	browser.WaitFor(where, pageOf(post)+" true")

	// However else it is closed, it leaves no step behind for Back to stumble on.
	browser.Tap(".viewer form button")
	browser.WaitFor(`history.state`, "null")
	openViewer(browser)
	browser.Reload()
	browser.WaitFor(`history.state`, "null")
	browser.Back()
	browser.WaitFor(where, "/app/people false")
}

func TestWebViewerZoomsAndPans(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	panorama, tall := ada.Upload(grey(t, 4000, 340)).Post(), ada.Upload(grey(t, 400, 4000)).Post()
	browser.Open(pageOf(panorama))
	openViewer(browser)
	browser.Tap(viewed)
	browser.WaitFor(viewedBox+`.height > 300`, "true")
	browser.Tap(".viewer [data-zoom]")
	browser.WaitFor(viewedFits, "true")
	browser.Pinch(viewed, 80, 240)
	browser.WaitFor(`Math.round(`+viewedBox+`.width / innerWidth)`, "3")
	left := browser.Eval(viewedBox + `.left`)
	browser.SwipeLeft(".viewer")
	browser.WaitFor(viewedBox+`.left < `+left+` - 100`, "true")
	browser.Pinch(".viewer", 300, 60)
	browser.WaitFor(viewedFits, "true")

	browser.Open(pageOf(tall))
	openViewer(browser)
	browser.Do(chromedp.KeyEvent("++"))
	browser.WaitFor(viewedFits, "false")
	top := browser.Eval(viewedBox + `.top`)
	browser.Do(chromedp.KeyEvent(kb.ArrowDown))
	browser.WaitFor(viewedBox+`.top < `+top, "true")
	browser.Do(chromedp.KeyEvent("--"))
	browser.WaitFor(viewedFits, "true")

	// A double tap zooms once.
	doubleTap(t, browser, viewed, viewedBox+`.width == 390`)
	browser.WaitFor(viewedBox+`.width`, "390")
	newTour(t, browser).check("viewer-zoomed")
	wantQuietConsole(t, browser)
}

func TestWebViewerLoadsTheLargestFileOnlyToZoom(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	post := ada.Upload(grey(t, 800, 600)).Post()
	largest := post.Images[0].URL + "?largest"
	browser.Open(pageOf(post))
	browser.Eval(`Object.assign(document.querySelector(".gallery .frame").dataset, {largest: "` + largest + `", largestWidth: 3200})`)
	openViewer(browser)
	browser.WaitFor(`performance.getEntriesByType("resource").some(file => file.name.endsWith("?largest"))`, "false")
	browser.Tap(viewed)
	browser.WaitFor(`document.querySelector("`+viewed+`").getAttribute("src")`, largest)
}

func TestWebEnterOpensThePictureThatACarouselShows(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	publishAll(ada, testenv.Picture(0), testenv.Picture(1), testenv.Picture(2))
	browser.Open("/")
	browser.Eval(`document.querySelector(".carousel .frame").focus()`)
	browser.Do(chromedp.KeyEvent(kb.ArrowRight))
	browser.PressEnter()
	browser.WaitFor(shownSlide(".viewer[open]"), "2")
	browser.Do(chromedp.KeyEvent(kb.Escape))
	browser.WaitFor(shownSlide(".carousel"), "2")
	browser.SwipeLeft(".carousel")
	browser.WaitFor(shownSlide(".carousel")+` + " " + document.activeElement.innerText`, "3 3 / 3")
	browser.PressEnter()
	browser.WaitFor(shownSlide(".viewer[open]"), "3")
	browser.Tap(".viewer .slides > :last-child img")
	browser.WaitFor(shownSlide(".viewer[open]")+` + " " + `+countOf(".zoomed:last-child"), "3 1")
}
