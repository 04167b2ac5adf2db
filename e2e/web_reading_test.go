package e2e_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/img2web/img2web/internal/testenv"
)

func publishAll(author *testenv.Client, pictures ...[]byte) testenv.Post {
	var pairs []string
	for _, picture := range pictures[1:] {
		pairs = append(pairs, "image_binary_format", base64.StdEncoding.EncodeToString(picture))
	}
	return author.Upload(pictures[0], pairs...).Post()
}

func shownSlide(gallery string) string {
	return `(s => s.scrollLeft / s.clientWidth + 1)(document.querySelector("` + gallery + ` .slides"))`
}

func TestWebPicturesSwipeAndOpenFullScreen(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	publishAll(ada, testenv.Noise(0, 400, 300), testenv.Noise(1, 300, 400), testenv.Picture(2), testenv.Picture(3))
	browser.Open("/")
	browser.SwipeLeft(".carousel")
	browser.WaitFor(shownSlide(".carousel"), "2")
	browser.Tap(".carousel .frame:nth-child(2)")
	browser.WaitFor(shownSlide(".viewer[open]"), "2")
	browser.SwipeLeft(".viewer")
	browser.WaitFor(shownSlide(".viewer[open]"), "3")
	browser.Do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowLeft))
	browser.WaitFor(shownSlide(".viewer[open]"), "1")
	browser.Tap(`.viewer [data-step="1"]`)
	browser.WaitFor(shownSlide(".viewer[open]"), "2")
	browser.Do(chromedp.KeyEvent(kb.Escape))
	browser.WaitFor(countOf(".viewer[open]"), "0")
	wantQuietConsole(t, browser)
}

func TestWebPicturesAreSharpUnstretchedAndLegible(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	var panorama, transparent bytes.Buffer
	testenv.Check(t, jpeg.Encode(&panorama, image.NewGray(image.Rect(0, 0, 4000, 500)), nil))
	testenv.Check(t, png.Encode(&transparent, image.NewNRGBA(image.Rect(0, 0, 300, 300))))
	publishAll(ada, panorama.Bytes(), testenv.Picture(0), transparent.Bytes())
	ada.Publish("")
	ada.Upload(transparent.Bytes()).Want(http.StatusOK)

	// A fresh Image tells a file's own size, which naturalWidth does not under a srcset.
	const enlarged = `Promise.all([...document.querySelectorAll("main img:not(.blur)")].map(async shown => {
		shown.loading = "eager";
		await shown.decode();
		const file = Object.assign(new Image(), {src: shown.currentSrc});
		await file.decode();
		const scales = [shown.clientWidth / file.width, shown.clientHeight / file.height];
		return {cover: Math.max(...scales), "scale-down": 1}[getComputedStyle(shown).objectFit] ?? Math.min(...scales);
	})).then(scales => scales.filter(scale => scale > 1).length + " of " + scales.length)`
	browser.Emulate(testenv.PhoneWidth, testenv.PhoneHeight, "dark")
	browser.Open("/@ada")
	browser.WaitFor(enlarged, "0 of 3")
	browser.Open("/")
	browser.WaitFor(enlarged, "0 of 5")

	x, y := browser.Point(".gallery img")
	screen, err := png.Decode(bytes.NewReader(browser.Screenshot()))
	testenv.Check(t, err)
	if _, green, _, _ := screen.At(int(x), int(y)).RGBA(); green < 0xc000 {
		t.Errorf("a transparent picture lies on %v", screen.At(int(x), int(y)))
	}
}

func TestWebTextHasLinksDirectionsAndLocalDates(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	post := ada.Upload(testenv.Picture(0), "caption", "שלום\nsee https://example.com/a.", "posted_at", "2020-01-31T23:30:00Z").Post()
	browser.SetZone("Asia/Tokyo")
	browser.Open(pageOf(post))
	browser.WaitForText(".byline time", "1 Feb 2020")
	browser.WaitFor(`document.querySelector(".caption a").href`, "https://example.com/a")
	const sides = `[0, 5].map(letter => {
		const range = new Range(), text = document.querySelector(".caption").firstChild;
		range.setStart(text, letter);
		range.setEnd(text, letter + 1);
		return range.getBoundingClientRect().x < 30 ? "left" : range.getBoundingClientRect().x > 340 ? "right" : "neither";
	})`
	browser.WaitFor(sides, "right,left")

	ada.Do(http.MethodPatch, "/users/ada", "bio", "(www.example.com)").Want(http.StatusOK)
	browser.Follow(".byline .name")
	browser.WaitFor(`document.querySelector(".bio a").href`, "https://www.example.com/")
}

func TestWebMemberMadeByAnOperatorSeesTheirOwnPost(t *testing.T) {
	data := t.TempDir()
	site := startWebSite(t, "--data", data)
	add := testenv.Command(t, "user", "add", "--data", data, "ada")
	add.Stdin = strings.NewReader(testenv.Password)
	testenv.Check(t, add.Run())
	ada := site.SignIn("ada")
	ada.Publish("mine")
	browser := site.stranger()
	browser.Open("/app/sign-in")
	sendCredentials(browser.Tab, "ada", testenv.Password)
	browser.WaitFor(shownCaptions, "mine")
	if inAPI := ada.Get("/feed").Captions(); inAPI != "" {
		t.Errorf("the API's feed has %q", inAPI)
	}
}

func TestWebHasItsNameAndCanBeInstalled(t *testing.T) {
	browser := startWebSite(t, "--visibility", "members", "--site-name", " Tom & <Zoë> ").stranger()
	browser.Open("/")
	browser.WaitForText(".brand", "Tom & <Zoë>")
	browser.WaitFor(`document.title`, "Sign in · Tom & <Zoë>")
	const manifest = `fetch(document.querySelector("[rel=manifest]").href).then(answer => answer.json())`
	browser.WaitFor(manifest+`.then(manifest => manifest.name)`, "Tom & <Zoë>")
	if obstacles := browser.InstallObstacles(); len(obstacles) > 0 {
		t.Errorf("Chromium would not install it: %q", obstacles)
	}
}
