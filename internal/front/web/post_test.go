package web_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/testenv"
)

// author is behind a gateway, where an account costs no password hash.
func author(t *testing.T) *testenv.Client {
	return apptest.Embedded(t, app.Options{Gateway: true}).SignUp("ada")
}

func TestAFormSentTwicePostsOnce(t *testing.T) {
	ada := author(t)
	key := open(t, ada, "/app/new").attributes("name", "key", "value")
	var clicks sync.WaitGroup
	var answers [2]*testenv.Response
	for i := range answers {
		clicks.Go(func() { answers[i] = send(ada, "/app/new", "key", key, "caption", "once", form.ImageParam, picture) })
	}
	clicks.Wait()
	for _, answer := range answers {
		wantRedirect(t, answer, pageOf(ada.Get("/users/ada/posts").Posts()[0])+"?done=posted")
	}

	first := pageOf(ada.Get("/users/ada/posts").Posts()[0])
	wantRedirect(t, send(ada, "/app/new", "key", key, "caption", "mended", form.ImageParam, picture), first+"?done=posted")

	other := base64.StdEncoding.EncodeToString(testenv.Picture(1))
	again := wantRefusal(t, send(ada, "/app/new", "key", key, "caption", "other", form.ImageParam, other), 409,
		"This form has already made a post, with other pictures; post again only if you want both."+chooseAgain+" See that post")
	wantEqual(t, "the link", again.texts("href", first), "See that post")
	send(ada, "/app/new", "key", again.attributes("name", "key", "value"), "caption", "other", form.ImageParam, other).Want(http.StatusSeeOther)
	wantEqual(t, "the posts", ada.Get("/users/ada/posts").Captions(), "other mended")
}

func TestALineBreakCountsAsOneCharacter(t *testing.T) {
	ada, longest := author(t), strings.Repeat("a\n", 1099)+"ab"
	sent := strings.ReplaceAll(longest, "\n", "\r\n")
	send(ada, "/app/new", "caption", sent, form.ImageParam, picture, "alt", sent).Want(http.StatusSeeOther)
	post := ada.Get("/users/ada/posts").Posts()[0]
	wantEqual(t, "the caption", post.Caption, longest)
	wantEqual(t, "the alt text", post.Images[0].Alt, longest)

	wantRedirect(t, send(ada, "/app"+post.Path()+"/edit", "caption", "b\r\nc", "alt", "d\r\ne "), pageOf(post)+"?done=saved")
	post = ada.Get(post.Path()).Post()
	wantEqual(t, "the edit", post.Caption+"|"+post.Images[0].Alt, "b\nc|d\ne")
}

func TestARefusedPostKeepsWhatWasTyped(t *testing.T) {
	ada, long := author(t), strings.Repeat("é", 2201)
	page := wantRefusal(t, send(ada, "/app/new", "caption", "kept", form.ImageParam, "", "alt", "", form.ImageParam, "", "alt", "second"), 400, "Choose at least one picture.")
	wantEqual(t, "the texts", page.texts("name", "caption")+"|"+page.texts("name", "alt"), "kept||second|||")

	page = wantRefusal(t, send(ada, "/app/new", "caption", long, form.ImageParam, picture), 400, "The caption is 2,201 characters long; the limit is 2,200."+chooseAgain)
	wantEqual(t, "the caption", page.texts("name", "caption"), long)

	post := ada.Publish("before")
	page = wantRefusal(t, send(ada, "/app"+post.Path()+"/edit", "caption", "after", "alt", long), 400, "The description is 2,201 characters long; the limit is 2,200.")
	wantEqual(t, "the texts", page.texts("name", "caption")+"|"+page.texts("name", "alt"), "after|"+long)
	wantEqual(t, "the post", open(t, ada, pageOf(post)).texts("class", "caption"), "before")
}

func TestAPhotoHasTwoSizesAPlaceholderAndALinkPreview(t *testing.T) {
	ada := author(t)
	var file bytes.Buffer
	testenv.Check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 800, 600)), nil))
	post := ada.Upload(file.Bytes()).Post()
	page, full := open(t, ada, pageOf(post)), post.Images[0].URL
	wantEqual(t, "the size", page.attributes("src", full, "width")+"×"+page.attributes("src", full, "height"), "800×600")
	wantEqual(t, "srcset", page.attributes("src", full, "srcset"), full+"/thumbnail 640w, "+full+" 800w")
	wantEqual(t, "the alt text", page.attributes("src", full, "alt"), "Picture 1 by ada, with no description")
	if placeholder := page.attributes("class", "blur", "src"); !strings.HasPrefix(placeholder, "data:image/bmp;base64,Qk") {
		t.Errorf("the placeholder is %.40q", placeholder)
	}
	for property, want := range map[string]string{"og:image": ada.URL + full, "og:url": ada.URL + pageOf(post), "og:title": "A post by ada"} {
		wantEqual(t, property, page.attributes("property", property, "content"), want)
	}
}

func TestAnAnimationIsNeverSwappedForItsStill(t *testing.T) {
	ada, frame := author(t), image.NewPaletted(image.Rect(0, 0, 800, 600), palette.WebSafe)
	var file bytes.Buffer
	testenv.Check(t, gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{10, 10}}))
	post := ada.Upload(file.Bytes()).Post()
	shown := open(t, ada, pageOf(post)).find("src", post.Images[0].URL)
	if len(shown) != 1 || shown[0].attribute("srcset") != "" {
		t.Errorf("the animation is shown as %v", shown)
	}
}

func TestNoOtherSiteIsGivenACoveredPicture(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	post := s.Member("ada").Upload(testenv.Picture(0), "caption", "Eight legs", "warning", "Spiders").Post()
	for _, path := range []string{"/@ada/" + post.ID, "/@ada", "/users/ada/feed.atom"} {
		shared, _, _ := strings.Cut(string(s.Get(path).Want(http.StatusOK).Body), "<body")
		if strings.Contains(shared, "/images/") || strings.Contains(shared, "Eight legs") {
			t.Errorf("%s gives away what is covered:\n%s", path, shared)
		}
	}
}

func TestPostingAgainAfterDeletingSaysSoAndOffersANewKey(t *testing.T) {
	ada := author(t)
	send(ada, "/app/new", "key", "one", form.ImageParam, picture).Want(http.StatusSeeOther)
	ada.Do("DELETE", ada.Get("/users/ada/posts").Posts()[0].Path()).Want(http.StatusNoContent)
	again := wantRefusal(t, send(ada, "/app/new", "key", "one", form.ImageParam, picture), 409,
		"This form has already made a post, which has since been deleted; post again to make a new one."+chooseAgain)
	send(ada, "/app/new", "key", again.attributes("name", "key", "value"), form.ImageParam, picture).Want(http.StatusSeeOther)
}

const chooseAgain = " Your browser has let go of the files, so choose them all again."

// withFields sends the form as a browser without scripts does. A nil file is a field that was left alone.
func withFields(t *testing.T, caller *testenv.Client, files [][]byte, pairs ...string) *testenv.Response {
	var body bytes.Buffer
	fields := multipart.NewWriter(&body)
	for _, file := range files {
		part, err := fields.CreateFormFile(form.ImageParam, map[bool]string{true: "chosen.jpg"}[file != nil])
		testenv.Check(t, err)
		_, _ = part.Write(file)
	}
	for pair := range slices.Chunk(pairs, 2) {
		testenv.Check(t, fields.WriteField(pair[0], pair[1]))
	}
	testenv.Check(t, fields.Close())
	return caller.Send("POST", "/app/new", fields.FormDataContentType(), body.Bytes())
}

func TestWithoutScriptsARefusalNamesEachFieldAtFault(t *testing.T) {
	ada, sound := author(t), testenv.Picture(1)
	wantRefusal(t, withFields(t, ada, [][]byte{nil, {}, sound, {}}), 400, "Picture 2: the file is empty. Picture 4: the file is empty."+chooseAgain)
	wantRefusal(t, withFields(t, ada, [][]byte{nil, nil, sound}, "alt", "", "alt", "", "alt", strings.Repeat("a", 2201)), 400,
		"Picture 3: the description is 2,201 characters long; the limit is 2,200."+chooseAgain)
}

func TestAPostCanBeDatedWhenItsPictureWasTaken(t *testing.T) {
	ada := author(t)
	photo := testenv.Photo(t, 1, 60, 40, "-DateTimeOriginal=2019:07:08 09:10:11", "-OffsetTimeOriginal=+02:00")
	withFields(t, ada, [][]byte{photo}, "as_taken", "true").Want(http.StatusSeeOther)
	wantEqual(t, "the date", ada.Get("/users/ada/posts").Posts()[0].PostedAt.Format(time.RFC3339), "2019-07-08T07:10:11Z")
}
