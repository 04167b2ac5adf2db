package api_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/testenv"
)

func TestDetailsAreShownByTheAuthorsChoice(t *testing.T) {
	photo := testenv.Photo(t, 1, 60, 40, "-GPSLatitude=51.5", "-SerialNumber=SN-31337", "-Model=Box", "-FNumber=2.8", "-DateTimeOriginal=2019:07:08 09:10:11", "-OffsetTimeOriginal=+02:00")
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
