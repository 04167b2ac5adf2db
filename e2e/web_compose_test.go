package e2e_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/img2web/img2web/internal/testenv"
)

// wantPosts compares each post's caption, and each picture's width and alt text.
func wantPosts(t *testing.T, author *testenv.Client, want string) {
	t.Helper()
	var got []string
	for _, post := range author.Get("/users/" + author.Login + "/posts").Posts() {
		got = append(got, post.Caption)
		for _, picture := range post.Images {
			got = append(got, fmt.Sprint(picture.Width, ":", picture.Alt))
		}
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("posted %q, want %q", got, want)
	}
}

// handOver drops or pastes a file, whose content is a JavaScript expression.
func handOver(browser *testenv.Browser, how, name, content string) {
	event := map[string]string{"drop": `DragEvent("drop", {dataTransfer: t})`, "paste": `ClipboardEvent("paste", {clipboardData: t})`}[how]
	browser.Eval(fmt.Sprintf(`(t => (t.items.add(new File([%s], %q)), document.dispatchEvent(new %s)))(new DataTransfer())`, content, name, event))
}

func bytesInScript(content []byte) string {
	return fmt.Sprintf(`Uint8Array.from(atob(%q), c => c.charCodeAt())`, base64.StdEncoding.EncodeToString(content))
}

func TestWebComposerOrdersPicturesAndNamesTheRefusedOne(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.Type("[name=caption]", "two\nlines")
	browser.Tap(postButton)
	browser.WaitForText(".problem", "Choose at least one picture.")

	handOver(browser, "drop", "dropped.png", bytesInScript(testenv.Noise(1, 10, 10)))
	handOver(browser, "paste", "pasted.png", bytesInScript(testenv.Noise(2, 20, 10)))
	browser.Choose(".dropzone input", []byte("not a picture at all"), testenv.Noise(3, 30, 10))
	browser.Type(".attachment:nth-child(4) [name=alt]", "the widest")
	browser.Tap(postButton)
	browser.WaitFor(`document.querySelector(".problem").innerText.split(":")[0]`, "Picture 3, IMG_1.jpg")
	browser.WaitForText(".refused .count", "3")
	browser.Tap(".refused [data-remove]")

	browser.Tap(`.attachment:nth-child(3) [data-move="-1"]`)
	browser.WaitForText(".attachment:nth-child(2) .meta", "IMG_2.jpg")
	browser.Tap(`.attachment:nth-child(1) [data-move="1"]`)
	browser.WaitForText(".attachment:nth-child(1) .meta", "IMG_2.jpg")

	browser.Tap(`.tabbar [href="/"]`)
	testenv.Eventually(t, "a warning", func() bool { return browser.Warnings() == 1 })
	browser.Follow(postButton)
	wantPosts(t, ada, "two\nlines, 30:the widest, 10:, 20:")
}

func TestWebComposerTakesTwentyPicturesAndRefusesMoreBeforeUploading(t *testing.T) {
	browser, _ := startWebSite(t).member("ada")
	browser.Open("/app/new")
	for _, name := range []string{"first.tif", "second.tif"} {
		handOver(browser, "drop", name, `new Uint8Array(70 << 20)`)
	}
	browser.WaitForText(".problem", "second.tif was left out: with it the pictures would come to 140 MiB, and one post takes under 128 MiB.")
	browser.Tap("[data-remove]")
	browser.WaitFor(countOf(".attachment"), "0")

	var pictures [][]byte
	for i := range 21 {
		pictures = append(pictures, testenv.Picture(i))
	}
	browser.Choose(".dropzone input", pictures...)
	browser.WaitForText(".problem", "IMG_21.jpg was left out: a post holds up to 20 pictures.")
	browser.Follow(postButton)
	browser.WaitForText(".carousel .frame:last-child .count", "20 / 20")
}

func TestWebStalledUploadIsLockedAndCanBeCancelledOrTimesOut(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	browser.Open("/app/new")
	browser.Choose(".dropzone input", testenv.Picture(0))
	browser.Type("[name=caption]", "kept")
	site.setFault(onForms(stalled, working))
	browser.Do(chromedp.DoubleClick(chromedp.CSS(postButton)))
	browser.WaitFor(`[...document.querySelectorAll(".composer :enabled")].map(control => control.textContent)`, "Cancel")
	handOver(browser, "paste", "late.png", bytesInScript(testenv.Picture(1)))
	browser.Tap("[data-cancel]")
	browser.WaitForText(".problem", "The upload is cancelled.")

	// The page's clock runs fast.
	browser.Eval(`window.setTimeout = (real => (act, ms, ...rest) => real(act, ms / 200, ...rest))(setTimeout.bind(window))`)
	browser.Tap(postButton)
	browser.WaitForText(".problem", "The connection stalled. Check it, then try again.")
	site.setFault(nil)
	browser.Eval(`window.setTimeout = () => 0`)
	browser.Follow(postButton)
	wantPosts(t, ada, "kept, 16:")
}

func TestWebPostWhoseAnswerIsLostIsFoundAndNeverDoubled(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	compose := func(caption string, fault lineFault) {
		browser.Open("/app/new")
		browser.Choose(".dropzone input", testenv.Picture(0))
		browser.Type("[name=caption]", caption)
		site.setFault(fault)
		browser.Tap(postButton)
	}
	compose("found", onForms(answerLost, working))
	browser.WaitForText(".toast", "Posted.")

	compose("typ", onForms(answerLost, offline))
	browser.WaitForText(".problem", "That did not get through. Check your connection, then try again.")
	site.setFault(nil)
	browser.Type("[name=caption]", "o")
	browser.Follow(postButton)
	wantPosts(t, ada, "typo, 16:, found, 16:")
}

func TestWebPostsAnIPhonesHEICThatTheBrowserCannotPreview(t *testing.T) {
	photo := testenv.SampleImage(t, "iphone-12mp.heic")
	browser, _ := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.ChooseFiles(".dropzone input", photo)
	browser.WaitForText(".attachment .meta", "iphone-12mp.heic")
	browser.Follow(postButton)
	browser.WaitFor(`(i => (i.naturalHeight / i.naturalWidth).toFixed(2))(document.querySelector(".gallery img:not(.blur)"))`, "1.33")
	wantQuietConsole(t, browser)
}
