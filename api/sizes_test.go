package api_test

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var privateTags = []string{"-GPSLatitude=51.5", "-GPSLatitudeRef=N", "-SerialNumber=SN-31337", "-XMP:City=Lyme-Regis"}

// wantSizes fetches each size, which must be as it is described, and hold nothing private.
func wantSizes(t *testing.T, viewer *testenv.Client, post testenv.Post, want string) {
	t.Helper()
	var got []string
	for _, size := range post.Images[0].Sizes {
		file := viewer.Get(size.URL).Want(http.StatusOK)
		decoded, format, err := image.DecodeConfig(bytes.NewReader(file.Body))
		testenv.Check(t, err)
		equal(t, size.URL, fmt.Sprint(decoded.Width, decoded.Height, " image/", format), fmt.Sprint(size.Width, size.Height, " ", file.Header.Get("Content-Type")))
		for _, mark := range []string{"Exif", "SN-31337", "Lyme-Regis"} {
			equal(t, size.URL+" holds "+mark, bytes.Contains(file.Body, []byte(mark)), false)
		}
		got = append(got, fmt.Sprintf("%d×%d", size.Width, size.Height))
	}
	equal(t, "the sizes", strings.Join(got, " "), want)
}

func TestAPhotoHasASizeForEachScreenWithOrWithoutItsOriginal(t *testing.T) {
	photo := testenv.Photo(t, 1, 4000, 3000, privateTags...)
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		for login, options := range map[string]app.Options{"ada": {}, "bob": {DropsOriginals: true}} {
			site := serveOn(t, s, options)
			author := site.Member(login)
			post := author.Upload(photo).Post()
			var before, after struct{ Bytes int }
			author.Get("/users/" + login + "/usage").Decode(&before)
			wantSizes(t, site.Client, post, "640×480 1080×810 2048×1536 3325×2494")
			serveOn(t, s, options).SignIn(login).Get("/users/" + login + "/usage").Decode(&after)
			equal(t, "the storage used", after, before)
			equal(t, "it counts the original", before.Bytes > len(photo), !options.DropsOriginals)

			author.Do("PATCH", post.Path(), "visibility", "me").Want(http.StatusOK)
			for _, size := range post.Images[0].Sizes {
				site.Get(size.URL).Want(http.StatusNotFound)
			}
			wantSizes(t, site.Client, author.Get(post.Path()+"?images=signed").Post(), "640×480 1080×810 2048×1536 3325×2494")
		}
	})
}

func TestASmallPictureHasOnlyTheSizesThatItFills(t *testing.T) {
	ada := serve(t, app.Options{}).Member("ada")
	wantSizes(t, ada, ada.Upload(testenv.Picture(1)).Post(), "16×12")
	post := ada.Upload(testenv.Photo(t, 1, 1100, 825)).Post()
	wantSizes(t, ada, post, "640×480 1100×825")
	ada.Get(post.Images[0].URL + "/medium").Want(http.StatusNotFound)
}

func TestDetailsAreShownByTheAuthorsChoice(t *testing.T) {
	photo := testenv.Photo(t, 1, 60, 40, append(privateTags, "-Model=Box", "-FNumber=2.8", "-DateTimeOriginal=2019:07:08 09:10:11", "-OffsetTimeOriginal=+02:00")...)
	const shown, hidden = "map[aperture:2.8 camera:Box taken_at:2019-07-08T09:10:11+02:00]", "map[]"
	for membersOnly, atFirst := range map[bool]string{false: hidden, true: shown} {
		site := serve(t, app.Options{MembersOnly: membersOnly})
		ada, bob := site.Member("ada"), site.Admin("bob")
		bob.Subscribe("ada")
		post := ada.Upload(photo).Post()
		want := func(details string) {
			t.Helper()
			equal(t, "for the author", fmt.Sprint(ada.Get(post.Path()).Post().Images[0].Details), shown)
			equal(t, "in a feed", fmt.Sprint(bob.Get("/feed").Posts()[0].Images[0].Details), details)
			equal(t, "on its own", fmt.Sprint(bob.Get(post.Path() + "?expand=author&images=signed").Post().Images[0].Details), details)
			equal(t, "on its page", bytes.Contains(bob.Get("/@ada/"+post.ID).Body, []byte("f/2.8")), details == shown)
			contains(t, string(bob.Get("/users/ada").Body), fmt.Sprintf(`"photo_details":%t`, details == shown))
		}
		want(atFirst)
		for choice, details := range map[string]string{"true": shown, "false": hidden} {
			ada.Do("PATCH", "/users/ada", "photo_details", choice).Want(http.StatusOK)
			want(details)
		}
	}
}
