package api_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

const formType = "application/x-www-form-urlencoded"

func TestEverySpellingPostsTheSameImage(t *testing.T) {
	running := serve(t, app.Options{Gateway: true})
	running.SignUp("ada")
	image := testenv.Noise(3, 40, 31)
	standard := base64.StdEncoding.EncodeToString(image)
	if !strings.Contains(standard, "+") || !strings.Contains(standard, "/") || !strings.HasSuffix(standard, "=") {
		t.Fatal("the sample does not exercise the alphabet and padding")
	}
	wrapped := regexp.MustCompile(".{76}").ReplaceAllString(standard, "$0\r\n")
	check := func(name string, answer *testenv.Response) {
		t.Helper()
		if answer.Status != http.StatusOK {
			t.Errorf("%s: %d %s", name, answer.Status, answer.Body)
			return
		}
		post := answer.Post()
		if post.Login != "ada" || post.Caption != "hi" || !bytes.Equal(running.Get(post.Images[0].URL).Body, image) {
			t.Errorf("%s: got another post: %+v", name, post)
		}
	}
	for name, text := range map[string]string{
		"standard":      standard,
		"unpadded":      base64.RawStdEncoding.EncodeToString(image),
		"URL-safe":      base64.URLEncoding.EncodeToString(image),
		"wrapped":       wrapped + "\n",
		"indented":      "  " + strings.ReplaceAll(wrapped, "\r\n", "\n  ") + " ",
		"data URL":      "data:image/png;base64," + standard,
		"DATA URL":      "DATA:image/png;charset=utf-8;base64," + url.QueryEscape(standard),
		"plus as space": strings.ReplaceAll(wrapped, "+", " "),
	} {
		pairs := []string{"login", "ada", "caption", "hi", "image_binary_format", text}
		check(name+" in a form", running.Do("POST", "/post", pairs...))
		check(name+" in the query", running.Do("POST", "/post?login=ada&caption=hi&image_binary_format="+url.QueryEscape(text)))
		contentType, body := testenv.MultipartForm(t, nil, pairs...)
		check(name+" in a multipart field", running.Send("POST", "/post", contentType, body))
		for shape, value := range map[string]any{"string": text, "array": []string{text}} {
			body, err := json.Marshal(map[string]any{"login": "ada", "caption": "hi", "alt": nil, "image_binary_format": value})
			testenv.Check(t, err)
			check(name+" in a JSON "+shape, running.Send("POST", "/post", "Application/JSON; charset=utf-8", append([]byte("\ufeff"), body...)))
		}
	}
	check("unescaped in a form", running.Send("POST", "/post", formType, []byte("login=ada&caption=hi&image_binary_format=data:image/png;base64,"+standard)))
	contentType, body := testenv.MultipartForm(t, [][]byte{image, nil}, "login", " Ada ", "caption", "hi", "alt", "", "alt", "")
	check("a multipart file, and an empty one", running.Send("POST", "/post?login=ada", contentType, body))
	for _, contentType := range []string{"image/png", "image/jpeg", "application/octet-stream", ""} {
		check("raw "+contentType, running.Send("POST", "/post?login=ada&caption=hi", contentType, image))
	}
	// Past the 10 MiB at which net/http drops a form.
	check("a 15 MB form", running.Upload(append(image[:len(image):len(image)], testenv.Noise(4, 2000, 1900)...), "login", "ada", "caption", "hi"))
}

func TestFourImagesKeepTheirOrderAndAltTexts(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada := running.SignUp("ada")
		ada.Subscribe("ada")
		images := [][]byte{testenv.Picture(0), testenv.Picture(1), testenv.Picture(2), testenv.Picture(3)}
		contentType, body := testenv.MultipartForm(t, images, "alt", "zero", "alt", "", "alt", "two")
		ada.Send("POST", "/post", contentType, body).Want(http.StatusOK)
		item := ada.Get("/feed").Posts()[0]
		equal(t, "the inline image is the first", bytes.Equal(item.Inline, images[0]), true)
		for i, alt := range []string{"zero", "", "two", ""} {
			equal(t, "alt", item.Images[i].Alt, alt)
			equal(t, "url", item.Images[i].URL, fmt.Sprintf("/images/ada/%s/%d", item.ID, i))
			equal(t, "bytes", bytes.Equal(running.Get(item.Images[i].URL).Body, images[i]), true)
		}
	})
}

func TestBadUploadsAreExplainedAndStoreNothing(t *testing.T) {
	ada := serve(t, app.Options{}).SignUp("ada")
	image := testenv.Picture(0)
	encoded := base64.StdEncoding.EncodeToString(image)
	tooManyType, tooMany := testenv.MultipartForm(t, slices.Repeat([][]byte{image}, 21))
	secondType, secondDamaged := testenv.MultipartForm(t, [][]byte{image, image[:200]})
	for _, c := range []struct {
		answer      *testenv.Response
		status      int
		code, cause string
	}{
		{ada.Do("POST", "/post"), 400, "invalid_parameter", "image_binary_format"},
		{ada.Do("POST", "/post", "image_binary_format", "@photo.jpg"), 400, "invalid_parameter", "not base64"},
		{ada.Send("POST", "/post", tooManyType, tooMany), 400, "invalid_parameter", "1 to 20"},
		{ada.Send("POST", "/post", tooManyType, tooMany[:len(tooMany)-99]), 400, "invalid_parameter", "multipart"},
		{ada.Upload(image, "alt", "one", "alt", "two"), 400, "invalid_parameter", "2 alt texts for 1"},
		{ada.Upload(image, "caption", "a", "caption", "b"), 400, "invalid_parameter", "more than once"},
		{ada.Upload(image, "caption", "\xff"), 400, "invalid_parameter", "UTF-8"},
		{ada.Do("POST", "/post?caption=a", "caption", "b", "image_binary_format", encoded), 400, "invalid_parameter", "differs"},
		{ada.Send("POST", "/post", formType, []byte("caption=100%")), 400, "invalid_parameter", "%25"},
		{ada.Send("POST", "/post", formType, []byte(`{"caption": "hi"}`)), 400, "invalid_parameter", "application/json"},
		{ada.Send("POST", "/post", formType, image), 400, "invalid_parameter", "Content-Type"},
		{ada.Send("POST", "/post", "application/json", []byte(`{"caption": `)), 400, "invalid_parameter", "JSON"},
		{ada.Send("POST", "/post", "application/json", []byte(`{"caption": {}}`)), 400, "invalid_parameter", "caption must be"},
		{ada.With("Idempotency-Key", strings.Repeat("k", 256)).Upload(image), 400, "invalid_parameter", "Idempotency-Key"},
		{ada.Send("POST", "/post", "text/xml", image), 415, "unsupported_format", "text/xml"},
		{ada.Upload([]byte("<html>")), 415, "unsupported_format", "JPEG"},
		{ada.Send("POST", "/post", secondType, secondDamaged), 422, "damaged_image", "image 2"},
		{ada.Send("POST", "/post", "image/png", append(image[:len(image):len(image)], make([]byte, 100<<20)...)), 413, "too_large", "100 MiB"},
		{ada.Do("PATCH", "/users/ada", "bio", strings.Repeat("x", 260<<10)), 413, "too_large", "256 KiB"},
	} {
		contains(t, c.answer.WantProblem(c.status, c.code), c.cause)
	}
	equal(t, "posts", len(ada.Get("/users/ada/posts").Posts()), 0)
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestBodyOfUnknownLengthStopsAtTheLimit(t *testing.T) {
	answer, err := serve(t, app.Options{}).SignUp("ada").Open("POST", "/post", "image/png", io.LimitReader(endless{}, 128<<20+1))
	testenv.Check(t, err)
	defer answer.Body.Close()
	equal(t, "status", answer.StatusCode, http.StatusRequestEntityTooLarge)
}

func TestImageThatNeedsMoreThanTheImageMemoryIsRefused(t *testing.T) {
	ada := serve(t, app.Options{ImageMemory: 1 << 20}).SignUp("ada")
	contains(t, ada.Upload(testenv.Noise(0, 700, 700)).WantProblem(413, "too_large"), "to decode")
}

func TestImageRoutes(t *testing.T) {
	running := serve(t, app.Options{})
	image := testenv.Noise(0, 800, 400)
	post := running.SignUp("зоя").Upload(image).Post()
	path := post.Images[0].URL

	whole := running.Get(path).Want(http.StatusOK)
	equal(t, "bytes", bytes.Equal(whole.Body, image), true)
	for name, want := range map[string]string{"Content-Type": "image/png", "X-Content-Type-Options": "nosniff", "Cache-Control": "public, max-age=3600"} {
		equal(t, name, whole.Header.Get(name), want)
	}
	equal(t, "HEAD", running.Do("HEAD", path).Want(http.StatusOK).Header.Get("Content-Length"), fmt.Sprint(len(image)))
	equal(t, "range", string(running.With("Range", "bytes=1-3").Get(path).Want(http.StatusPartialContent).Body), "PNG")
	running.With("Range", "bytes=9999999-").Get(path).Want(http.StatusRequestedRangeNotSatisfiable)
	etag := whole.Header.Get("ETag")
	for _, held := range []string{etag, "W/" + etag, `"other", ` + etag} {
		running.With("If-None-Match", held).Get(path).Want(http.StatusNotModified)
	}
	if thumbnail := running.With("If-None-Match", etag).Get(post.Images[0].ThumbnailURL).Want(http.StatusOK); len(thumbnail.Body) >= len(image) {
		t.Errorf("the thumbnail has %d bytes", len(thumbnail.Body))
	}
	for _, missing := range []string{"/1", "/-1", "/x", "/0/huge"} {
		running.Get(strings.TrimSuffix(path, "/0")+missing).WantProblem(404, "not_found")
	}
}

func TestRetriesWithOneKeyMakeOnePost(t *testing.T) {
	onEachStore(t, func(t *testing.T, running *apptest.Site) {
		ada := running.SignUp("ada").With("Idempotency-Key", "key")
		answers := concurrently(20, func(int) *testenv.Response { return ada.Upload(testenv.Picture(0), "caption", "once") })
		for _, answer := range answers {
			equal(t, "answer", string(answer.Want(http.StatusOK).Body), string(answers[0].Body))
		}
		equal(t, "posts", ada.Get("/users/ada/posts").Captions(), "once")
		ada.Upload(testenv.Picture(0), "caption", "other").WantProblem(409, "idempotency_conflict")
		ada.Upload(testenv.Picture(1), "caption", "once").WantProblem(409, "idempotency_conflict")
		running.SignUp("bob").With("Idempotency-Key", "key").Publish("his own")

		post := answers[0].Post()
		ada.Do("PATCH", post.Path(), "caption", "edited").Want(http.StatusOK)
		ada.Publish("once")
		equal(t, "after an edit and a retry", ada.Get("/users/ada/posts").Captions(), "edited")
		ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
		equal(t, "a retry's id", ada.Publish("once").ID, post.ID)
		ada.Get(post.Path()).WantProblem(404, "not_found")
		equal(t, "after a deletion and a retry", ada.Get("/users/ada/posts").Captions(), "")
	})
}
