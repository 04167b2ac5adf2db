package e2e_test

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// wantSizes fetches each size, which must be as it is described, and hold nothing private.
func wantSizes(t *testing.T, viewer *testenv.Client, post testenv.Post, want string) {
	t.Helper()
	var got []string
	for _, size := range post.Images[0].Sizes {
		file := viewer.Get(size.URL).Want(http.StatusOK)
		decoded, format, err := image.DecodeConfig(bytes.NewReader(file.Body))
		testenv.Check(t, err)
		if decoded.Width != size.Width || decoded.Height != size.Height || "image/"+format != file.Header.Get("Content-Type") {
			t.Errorf("%+v is a %s of %d×%d, served as %s", size, format, decoded.Width, decoded.Height, file.Header.Get("Content-Type"))
		}
		for _, mark := range []string{"Exif\x00\x00", "SN-31337", "Lyme-Regis"} {
			if bytes.Contains(file.Body, []byte(mark)) {
				t.Errorf("%s holds %q", size.URL, mark)
			}
		}
		got = append(got, fmt.Sprintf("%d×%d", size.Width, size.Height))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the sizes are %s, want %s", got, want)
	}
}

func TestAPhotoHasASizeForEachScreenWithOrWithoutItsOriginal(t *testing.T) {
	const sizes = "640×480 1080×810 2048×1536 3325×2494"
	photo := testenv.Photo(t, 1, 4000, 3000, "-GPSLatitude=51.5", "-GPSLatitudeRef=N", "-SerialNumber=SN-31337", "-XMP:City=Lyme-Regis")
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		for login, originals := range map[string]string{"keeps": "", "drops": "off"} {
			server := testenv.Serve(t, append(flags, "--originals", originals, "--feed-cache", "off")...)
			author := server.SignUp(login)
			post := author.Upload(photo).Post()
			wantSizes(t, server.Client, post, sizes)

			counted := len(author.Get(post.Images[0].URL).Body) + len(author.Get(post.Images[0].ThumbnailURL).Body)
			if originals != "off" {
				counted += len(photo)
			}
			wantText(t, string(author.Get("/users/"+login+"/usage").Body), fmt.Sprintf(`"bytes":%d,`, counted))

			author.Do("PATCH", post.Path(), "visibility", "me").Want(http.StatusOK)
			for _, size := range post.Images[0].Sizes {
				server.Get(size.URL).Want(http.StatusNotFound)
			}
			wantSizes(t, server.Client, author.Get(post.Path()+"?images=signed").Post(), sizes)
			testenv.Check(t, server.Stop())
		}
	})
}

func TestASmallPictureHasOnlyTheSizesThatItFills(t *testing.T) {
	ada := testenv.Serve(t).SignUp("ada")
	wantSizes(t, ada, ada.Upload(testenv.Picture(1)).Post(), "16×12")
	post := ada.Upload(testenv.Photo(t, 1, 1100, 825)).Post()
	wantSizes(t, ada, post, "640×480 1100×825")
	ada.Get(post.Images[0].URL + "/medium").Want(http.StatusNotFound)
}
