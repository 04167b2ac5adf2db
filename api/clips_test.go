package api_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAClipIsAPictureThatMoves(t *testing.T) {
	film, live := testenv.Clip(t, "mov", testenv.H264+" -metadata creation_time=2021-05-06T07:08:09Z"), testenv.Clip(t, "mp4", testenv.H264)
	apptest.OnEachStore(t, app.Options{Clips: testenv.Clips(t), TrashTime: time.Hour}, func(t *testing.T, site *apptest.Site) {
		ada := site.Member("ada")
		contentType, body := testenv.MultipartForm(t, [][]byte{testenv.Picture(1), film}, "alt", "", "alt", "waves")
		post := ada.Send("POST", "/post", contentType, body).Post()
		shown := post.Images[1]
		equal(t, "the items", fmt.Sprintf("%q %s %dx%d %s %s %.0f %v", post.Images[0].Video.URL, shown.ContentType, shown.Width, shown.Height, shown.Alt,
			shown.Video.ContentType, shown.Video.Seconds, shown.Details), `"" image/jpeg 160x96 waves video/mp4 2 map[taken_at:2021-05-06T07:08:09Z]`)
		served := site.Get(shown.Video.URL).Want(http.StatusOK).Body
		equal(t, "a range", string(site.With("Range", "bytes=4-7").Get(shown.Video.URL).Want(http.StatusPartialContent).Body), "ftyp")
		equal(t, "the original", bytes.Equal(ada.Get(shown.URL+"/original").Body, film), true)
		site.Get(post.Images[0].URL + "/video").Want(http.StatusNotFound)
		var usage struct{ Bytes int }
		ada.Get("/users/ada/usage").Decode(&usage)
		equal(t, "the quota counts both files", usage.Bytes > len(served)+len(film), true)

		site.Get(shown.URL + "/original").Want(http.StatusNotFound)
		ada.Do("PATCH", post.Path(), "visibility", "followers").Want(http.StatusOK)
		site.Get(shown.Video.URL).Want(http.StatusNotFound)
		site.Get(shown.URL + "/" + post.ID + "-1.mp4").Want(http.StatusNotFound)
		equal(t, "who may keep it", ada.Get(shown.Video.URL).Want(http.StatusOK).Header.Get("Cache-Control"), "private, no-cache")
		ada.Do("PATCH", post.Path(), "visibility", "public").Want(http.StatusOK)

		ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
		site.Get(shown.Video.URL).Want(http.StatusNotFound)
		ada.Do("POST", "/trash/"+post.ID+"/restore").Want(http.StatusNoContent)
		site.Get(shown.Video.URL).Want(http.StatusOK)

		equal(t, "as a whole body", ada.Send("POST", "/post", "video/quicktime", film).Post().Images[0].Video.ContentType, "video/mp4")
		equal(t, "in base64", ada.Upload(film).Post().Images[0].Video.ContentType, "video/mp4")
		motion := slices.Concat(testenv.Photo(t, 1, 60, 40), live)
		unasked := ada.Upload(motion).Post().Images[0]
		equal(t, "a Motion Photo's clip, unasked", unasked.Video.URL != "" || bytes.Contains(site.Get(unasked.URL).Body, []byte("ftyp")), false)
		equal(t, "what its upload offers", sendAhead(ada, motion).HasMotion, true)
		asked := ada.Upload(motion, "motion", "true").Post().Images[0]
		equal(t, "a Motion Photo's clip, asked for", fmt.Sprint(asked.Width, asked.Video.Live), "60 true")
		site.Get(asked.Video.URL).Want(http.StatusOK)

		ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)
		swept, err := site.Media.Sweep(t.Context(), media.Sweep{Before: time.Now().Add(time.Hour), DryRun: true})
		testenv.Check(t, err)
		equal(t, "files left by the account", swept[0].Objects, 0)
	})
}

func TestAnUploadIsTranscodedInTheBackground(t *testing.T) {
	film := testenv.Clip(t, "webm", testenv.VP8)
	apptest.OnEachStore(t, app.Options{Clips: testenv.Clips(t), DropsOriginals: true}, func(t *testing.T, site *apptest.Site) {
		ada := site.Member("ada")
		upload := sendAhead(ada, film)
		equal(t, "at first", upload.State, "processing")
		site.Get(upload.ThumbnailURL).Want(http.StatusOK)
		testenv.Eventually(t, "the clip", func() bool {
			ada.Get("/uploads/" + upload.ID).Decode(&upload)
			return upload.State != "processing"
		})
		equal(t, "at last", fmt.Sprint(upload.State, upload.Progress), "ready100")
		post := ada.Do("POST", "/post", "upload", upload.ID).Post()
		site.Get(post.Images[0].Video.URL).Want(http.StatusOK)
		ada.Get(post.Images[0].URL + "/original").Want(http.StatusNotFound)
		testenv.Eventually(t, "only the clip and its poster to be stored", func() bool {
			original := &blog.Post{Author: "ada", Images: []blog.Image{{Name: store.ID(upload.ID), OriginalMedia: blog.InOwnStore}}}
			data, err := site.Media.Read(t.Context(), original, blog.FileID{Rendition: blog.Original}, blog.Range{Length: 1})
			testenv.Check(t, err)
			return data == nil
		})
	})
}

func TestWithoutFFmpegAClipIsRefusedWithWhatToInstall(t *testing.T) {
	ada, film := apptest.Embedded(t, app.Options{}).Member("ada"), []byte("\x00\x00\x00\x18ftypmp42 and so on")
	for _, answer := range []*testenv.Response{ada.Upload(film), ada.SendFile("POST", "/uploads", "image_binary_format", film), ada.Send("POST", "/post", "video/mp4", film)} {
		equal(t, "it names ffmpeg", strings.Contains(answer.WantProblem(http.StatusUnsupportedMediaType, "unsupported_format"), "install ffmpeg"), true)
	}
}
