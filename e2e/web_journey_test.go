package e2e_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/img2web/img2web/internal/testenv"
)

const shownCaptions = `[...document.querySelectorAll(".post .caption")].map(c => c.textContent).join(" ")`

func textOf(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.innerText.trim()`, selector)
}

func sendCredentials(browser *testenv.Browser, login, password string) {
	browser.Type("[name=login]", login)
	browser.Type("[name=password]", password)
	browser.Follow(".door button")
}

// signUp first signs out whoever is signed in.
func signUp(browser *testenv.Browser, login string) {
	browser.Open("/app/settings")
	if browser.Eval(`location.pathname`) == "/app/settings" {
		browser.Follow(`[action="/app/sign-out"] button`)
	}
	browser.Open("/app/sign-up")
	sendCredentials(browser, login, testenv.Password)
}

// chooseFiles picks files with these contents in a file field.
func chooseFiles(t *testing.T, browser *testenv.Browser, selector string, contents ...[]byte) {
	t.Helper()
	folder, paths := t.TempDir(), []string{}
	for i, content := range contents {
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("IMG_%d.jpg", i+1)))
		testenv.Check(t, os.WriteFile(paths[i], content, 0o600))
	}
	browser.Do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// phonePhoto is as a phone held upright saves one: 4032×3024, with EXIF that says to turn it.
func phonePhoto(t *testing.T) []byte {
	var file bytes.Buffer
	testenv.Check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 4032, 3024)), nil))
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return append([]byte("\xff\xd8"+turnRight), file.Bytes()[2:]...)
}

func wantQuietConsole(t *testing.T, browsers ...*testenv.Browser) {
	t.Helper()
	for _, browser := range browsers {
		if errors := browser.ConsoleErrors(); len(errors) > 0 {
			t.Errorf("console errors:\n%s", strings.Join(errors, "\n"))
		}
	}
}

func TestWebTwoPeoplePostSubscribeScrollAndLeave(t *testing.T) {
	testenv.Slow(t)
	server := testenv.Serve(t, "--data", t.TempDir(), "--visibility", "members")
	author, reader := testenv.NewBrowser(t, server.URL), testenv.NewBrowser(t, server.URL)
	signUp(author, "Author")
	signUp(reader, "reader")
	reader.WaitFor(textOf(".empty h2"), "Your feed starts here")
	authorByAPI, older := server.SignIn("author"), ""
	for i := range 24 {
		authorByAPI.Upload(testenv.Picture(i), "caption", strconv.Itoa(i)).Want(http.StatusOK)
		older = " " + strconv.Itoa(i) + older
	}

	reader.Follow(`.tabbar [href="/app/people"]`)
	reader.Click(`[formaction="/app/people/author/subscribe"]`)
	reader.WaitFor(`document.activeElement.textContent`, "Unsubscribe from author")
	reader.Follow(`.tabbar [href="/"]`)

	const markup = `<img src=x onerror="console.error('ran')">`
	author.Follow(`.masthead [href="/app/new"]`)
	chooseFiles(t, author, ".dropzone input", phonePhoto(t))
	author.WaitFor(`document.querySelector(".attachment img")?.naturalHeight`, "4032")
	author.Type("[name=alt]", markup)
	author.Type("[name=caption]", markup)
	author.Do(chromedp.DoubleClick(chromedp.CSS(".composer button.primary")))
	author.WaitFor(textOf(".toast"), "Posted.")

	reader.WaitFor(textOf(".news"), "1 new post")
	reader.Follow(".news a")
	const photo = `document.querySelector(".post .frame img:not(.blur)")`
	reader.WaitFor(photo+`.alt`, markup)
	reader.WaitFor(`(`+photo+`.naturalHeight / `+photo+`.naturalWidth).toFixed(2)`, "1.33")
	reader.WaitFor(`document.querySelector(".post .blur").naturalWidth > 0 && `+photo+`.srcset.includes("/thumbnail")`, "true")
	reader.WaitFor(`document.querySelectorAll(".post").length`, "10")
	reader.WaitFor(`(scrollTo(0, document.body.scrollHeight), `+shownCaptions+`)`, markup+older)
	reader.WaitFor(textOf(".more"), "You have seen everything. Find more people")

	author.Click(".confirm summary")
	author.Follow(".confirm button")
	author.WaitFor(textOf(".toast"), "The post is deleted.")
	reader.Open("/")
	reader.WaitFor(textOf(".caption"), "23")

	for _, browser := range []*testenv.Browser{author, reader} {
		browser.Follow(`.tabbar [href="/app/settings"]`)
		browser.Follow(`[action="/app/sign-out"] button`)
		browser.Open("/")
		browser.WaitFor(`location.pathname`, "/app/sign-in")
	}
	wantQuietConsole(t, author, reader)
}

func TestWebNoticeCountsWhatWasPostedWhileItWasDisconnected(t *testing.T) {
	testenv.Slow(t)
	data := t.TempDir()
	server, elsewhere := testenv.Serve(t, "--data", data), testenv.Serve(t, "--data", data, "--feed-cache", "off")
	browser := testenv.NewBrowser(t, server.URL)
	signUp(browser, "ada")
	ada := server.SignIn("ada")
	ada.Publish("heard")
	browser.WaitFor(textOf(".news"), "1 new post")

	server.Kill()
	ada.At(elsewhere.URL).Publish("missed")
	server.Start()
	browser.WaitFor(textOf(".news"), "2 new posts")
}

func TestWebPostsAnIPhonesHEICThatTheBrowserCannotPreview(t *testing.T) {
	testenv.Slow(t)
	photo := testenv.SampleImage(t, "iphone-12mp.heic")
	browser := testenv.NewBrowser(t, testenv.Serve(t, "--data", t.TempDir()).URL)
	signUp(browser, "ada")
	browser.Open("/app/new")
	browser.Do(chromedp.SetUploadFiles(chromedp.CSS(".dropzone input"), []string{photo}))
	browser.WaitFor(textOf(".attachment .meta"), "iphone-12mp.heic")
	browser.Click(".composer button.primary")
	browser.WaitFor(`(i => (i.naturalHeight / i.naturalWidth).toFixed(2))(document.querySelector(".gallery img:not(.blur)"))`, "1.33")
	wantQuietConsole(t, browser)
}

func TestWebWorksWithoutScripts(t *testing.T) {
	testenv.Slow(t)
	server := testenv.Serve(t, "--data", t.TempDir())
	author := server.SignUp("author")
	for i := range 10 {
		author.Publish(strconv.Itoa(i))
	}
	browser := testenv.NewBrowser(t, server.URL)
	browser.DisableScripts()
	signUp(browser, "reader")

	browser.Open("/@author")
	browser.Follow(".subscribe button")
	browser.WaitFor(`document.querySelector(".subscribe button:not([hidden])").textContent`, "Unsubscribe from author")

	browser.Open("/app/new")
	browser.Click(".without-script summary")
	chooseFiles(t, browser, "details [type=file]", testenv.Picture(1))
	browser.Type("details [name=alt]", "in the second field")
	browser.Type("[name=caption]", "mine")
	browser.Follow(".composer button.primary")
	browser.WaitFor(`document.querySelector(".gallery img").alt`, "in the second field")

	browser.Open("/")
	browser.WaitFor(shownCaptions, "mine 9 8 7 6 5 4 3 2 1")
	browser.Follow("[rel=next]")
	browser.WaitFor(shownCaptions, "0")
	wantQuietConsole(t, browser)
}

func TestWebComposerLosesNothing(t *testing.T) {
	testenv.Slow(t)
	server := testenv.Serve(t, "--data", t.TempDir())
	browser := testenv.NewBrowser(t, server.URL)
	signUp(browser, "author")
	browser.Open("/app/new")
	browser.Type("[name=caption]", "two\nlines")
	browser.Click(".composer button.primary")
	browser.WaitFor(textOf(".problem"), "Choose at least one picture.")

	transferOf := func(name string, content []byte) string {
		return fmt.Sprintf(`(t => (t.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt())], %q)), t))(new DataTransfer())`, base64.StdEncoding.EncodeToString(content), name)
	}
	browser.Eval(`document.dispatchEvent(new DragEvent("drop", {dataTransfer: ` + transferOf("dropped.png", testenv.Noise(1, 10, 10)) + `}))`)
	browser.Eval(`document.dispatchEvent(new ClipboardEvent("paste", {clipboardData: ` + transferOf("pasted.png", testenv.Noise(2, 20, 10)) + `}))`)
	chooseFiles(t, browser, ".dropzone input", []byte("not a picture at all"), testenv.Noise(3, 30, 10), testenv.Picture(4))
	browser.WaitFor(textOf(".problem"), "IMG_3.jpg was left out: a post holds up to 4 pictures.")
	browser.Type(".attachment:nth-child(4) [name=alt]", "the widest")

	browser.Click(".composer button.primary")
	browser.WaitFor(textOf(".problem")+`.startsWith("Picture 3: ")`, "true")
	browser.Click(".attachment:nth-child(3) button")

	server.Kill()
	browser.Click(".composer button.primary")
	browser.WaitFor(textOf(".problem")+`.startsWith("The upload did not get through")`, "true")
	server.Start()
	browser.Click(".composer button.primary")
	browser.WaitFor(textOf(".toast"), "Posted.")

	var got []string
	for _, post := range server.Get("/users/author/posts").Posts() {
		got = append(got, post.Caption)
		for _, picture := range post.Images {
			got = append(got, fmt.Sprint(picture.Width, ":", picture.Alt))
		}
	}
	if want := "two\nlines, 10:, 20:, 30:the widest"; strings.Join(got, ", ") != want {
		t.Errorf("posted %q, want %q", got, want)
	}
}
