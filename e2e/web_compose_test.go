package e2e_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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

// waitUntilSent waits for so many pictures to have the site's preview.
func waitUntilSent(browser *testenv.Browser, pictures int) {
	for sent := 1; sent <= pictures; sent++ {
		browser.WaitFor(fmt.Sprint(`[...document.querySelectorAll(".attachment img")].filter(i => i.naturalWidth && !i.hidden).length >= `, sent), "true")
	}
}

// onPath is a fault for the forms that are sent to one address.
func onPath(path string, fault, otherwise lineFault) lineFault {
	return func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if r.Method == http.MethodPost && r.URL.Path == path {
			fault(w, r, site)
		} else {
			otherwise(w, r, site)
		}
	}
}

func TestWebComposerOrdersPicturesAndNamesEachRefusedOne(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.Type("[name=caption]", "two\nlines")
	browser.Tap(postButton)
	browser.WaitForText(".problem", "Choose at least one picture.")

	handOver(browser, "drop", "dropped.png", bytesInScript(testenv.Noise(1, 10, 10)))
	handOver(browser, "paste", "pasted.png", bytesInScript(testenv.Noise(2, 20, 10)))
	browser.Choose(".dropzone input", []byte("not a picture at all"), testenv.Noise(3, 30, 10), testenv.Picture(1)[:90])
	browser.WaitFor(countOf(".refused"), "2")
	browser.Tap(postButton)
	browser.WaitFor(`document.querySelector(".problem").innerText.match(/Picture \d, \S+/g)`, "Picture 3, IMG_1.jpg:,Picture 5, IMG_3.jpg:")
	for _, left := range []string{"1", "0"} {
		browser.Tap(".refused [data-remove]")
		browser.WaitFor(countOf(".refused"), left)
	}

	browser.Eval(`document.querySelector(".attachment:nth-child(2) [name=alt]").value = "a".repeat(2201)`)
	browser.Tap(postButton)
	browser.WaitForText(".problem", "Picture 2, pasted.png: the description is 2,201 characters long; the limit is 2,200.")
	browser.Eval(`document.querySelector(".attachment:nth-child(2) [name=alt]").value = ""`)

	browser.Type(".attachment:nth-child(3) [name=alt]", "the widest")
	browser.Tap(`.attachment:nth-child(3) [data-move="first"]`)
	browser.WaitForText(".attachment:nth-child(1) .meta", "IMG_2.jpg")
	browser.Tap(`.attachment:nth-child(3) [data-move="-1"]`)
	browser.WaitForText(".attachment:nth-child(2) .meta", "pasted.png")

	browser.Reload()
	waitUntilSent(browser, 3)
	browser.Follow(postButton)
	wantPosts(t, ada, "two\nlines, 30:the widest, 20:, 10:")
	browser.Open("/app/new")
	browser.WaitFor(countOf(".attachment"), "0")
}

func TestWebTwentyLargePhotosMakeOnePostThroughACutAndAReload(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	var photos [][]byte
	for i := range 21 {
		photos = append(photos, append(testenv.Noise(i, 10+i, 10), testenv.Noise(i, 1300, 1300)...))
	}
	var sent atomic.Int64
	site.setFault(onPath("/app/uploads", func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if sent.Add(1) > 8 {
			offline(w, r, site)
		}
		working(w, r, site)
	}, working))
	browser.Open("/app/new")
	browser.Choose(".dropzone input", photos...)
	browser.WaitForText(".problem", "IMG_21.jpg was left out: a post holds up to 20 pictures.")
	waitUntilSent(browser, 8)
	browser.WaitForText(".attachment:nth-child(9) .state", "Waiting for a connection…")
	browser.Type(".attachment:nth-child(12) [name=alt]", "twelfth")
	browser.Tap(`.attachment:nth-child(12) [data-move="first"]`)

	browser.Tap(`.tabbar [href="/"]`)
	testenv.Eventually(t, "a warning", func() bool { return browser.Warnings() == 1 })
	browser.IgnoreWarnings()
	browser.Reload()
	browser.WaitFor(countOf(".refused"), "12")
	site.setFault(onPath("/app/new", answerLost, working))
	browser.Choose(".dropzone input", photos[:20]...)
	waitUntilSent(browser, 20)
	site.setFault(onPath("/app/new", answerLost, offline))
	browser.Tap(postButton)
	browser.WaitFor(`document.querySelector(".problem").innerText.startsWith("No answer came")`, "true")
	site.setFault(nil)
	browser.Reload()
	browser.WaitForText(".carousel .frame:last-child .count", "20 / 20")

	posts := ada.Get("/users/ada/posts").Posts()
	if len(posts) != 1 || posts[0].Images[0].Alt != "twelfth" {
		t.Fatalf("posted %+v", posts)
	}
	wantOriginal(t, ada, posts[0], photos[11])
}

func TestWebPostWaitsForItsPicturesAndCancelMeansIt(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	browser.Open("/app/new")
	release := make(chan struct{})
	site.setFault(onPath("/app/uploads", func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		select {
		case <-release:
			working(w, r, site)
		case <-t.Context().Done():
		}
	}, working))
	browser.Choose(".dropzone input", testenv.Picture(0))
	browser.Type("[name=caption]", "kept")
	browser.Tap(postButton)
	browser.WaitForText(".waiting [role=status]", "It will be posted once its pictures are sent: 0 of 1.")
	browser.Tap(".waiting button")
	release <- struct{}{}
	waitUntilSent(browser, 1)
	wantPosts(t, ada, "")

	browser.Choose(".dropzone input", testenv.Picture(1))
	browser.Tap(postButton)
	browser.WaitForText(".waiting [role=status]", "It will be posted once its pictures are sent: 1 of 2.")
	close(release)
	browser.WaitForText(".toast", "Posted.")
	wantPosts(t, ada, "kept, 16:, 16:")
}

func TestWebComposerOffersWhatAPhotoSaysOfItself(t *testing.T) {
	browser, ada := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.Choose(".dropzone input", testenv.Photo(t, 1, 60, 40, "-XMP-dc:Description=Low tide", "-XMP-iptcCore:AltTextAccessibility=Boats on mud",
		"-Model=Box", "-DateTimeOriginal=2019:07:08 09:10:11", "-OffsetTimeOriginal=+02:00"))
	browser.WaitFor(valueOf("[name=caption]"), "Low tide")
	browser.WaitFor(`document.querySelector(".taken").innerText.includes("2019")`, "true")
	browser.Tap(".taken input")
	browser.Follow(postButton)
	wantPosts(t, ada, "Low tide, 60:Boats on mud")
	wantText(t, ada.Get("/users/ada/posts").Posts()[0].PostedAt.Format(time.RFC3339), "2019-07-08T07:10:11Z")
	browser.Tap(".photo-details summary")
	browser.WaitForText(".photo-details dd", "8 Jul 2019, 09:10")
}

func TestWebPostWhoseAnswerIsLostIsFoundAndNeverDoubled(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	compose := func(caption string, fault lineFault) {
		site.setFault(nil)
		browser.Open("/app/new")
		browser.Choose(".dropzone input", testenv.Picture(0))
		browser.Type("[name=caption]", caption)
		waitUntilSent(browser, 1)
		site.setFault(fault)
		browser.Tap(postButton)
	}
	compose("found", onForms(answerLost, working))
	browser.WaitForText(".toast", "Posted.")

	compose("typ", onForms(answerLost, offline))
	browser.WaitFor(`document.querySelector(".problem").innerText.startsWith("No answer came")`, "true")
	site.setFault(nil)
	browser.Type("[name=caption]", "o")
	browser.Follow(postButton)
	wantPosts(t, ada, "typo, 16:, found, 16:")

	compose("again", onForms(answerLost, offline))
	browser.WaitFor(`document.querySelector(".problem").innerText.startsWith("No answer came")`, "true")
	site.setFault(nil)
	ada.Do("DELETE", ada.Get("/users/ada/posts").Posts()[0].Path()).Want(http.StatusNoContent)
	browser.Tap(postButton)
	browser.WaitForText(".problem", "These pictures have already made a post, which you may have deleted since; post again to make a new one.")
	browser.Follow(postButton)
	wantPosts(t, ada, "again, 16:, typo, 16:, found, 16:")
}

func TestWebPostsAnIPhonesHEICWithTheSitesPreview(t *testing.T) {
	photo := testenv.SampleImage(t, "iphone-12mp.heic")
	browser, _ := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.ChooseFiles(".dropzone input", photo)
	browser.WaitForText(".attachment .meta", "iphone-12mp.heic")
	waitUntilSent(browser, 1)
	browser.Follow(postButton)
	browser.WaitFor(`(i => (i.naturalHeight / i.naturalWidth).toFixed(2))(document.querySelector(".gallery img:not(.blur)"))`, "1.33")
	wantQuietConsole(t, browser)
}
