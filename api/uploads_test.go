package api_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

type waitingUpload struct {
	ID, State, Caption string
	Progress           int
	HasMotion          bool   `json:"has_motion"`
	ThumbnailURL       string `json:"thumbnail_url"`
	TakenAt            string `json:"taken_at"`
}

func sendAhead(caller *testenv.Client, file []byte) (upload waitingUpload) {
	caller.SendFile("POST", "/uploads", "image_binary_format", file).Want(http.StatusCreated).Decode(&upload)
	return upload
}

func TestUploadsArePostedInOrderOnceAndKeepTheirOriginals(t *testing.T) {
	photo := testenv.Photo(t, 1, 60, 40, "-ImageDescription=Low tide", "-DateTimeOriginal=2019:07:08 09:10:11", "-OffsetTimeOriginal=+02:00")
	onEachStore(t, func(t *testing.T, site *apptest.Site) {
		ada, bob := site.Member("ada"), site.Member("bob")
		first, second := sendAhead(ada, testenv.Picture(1)), sendAhead(ada, photo)
		equal(t, "what the file offers", second.State+", "+second.Caption+", "+second.TakenAt, "ready, Low tide, 2019-07-08T09:10:11+02:00")
		var again waitingUpload
		ada.Get("/uploads/" + second.ID).Want(http.StatusOK).Decode(&again)
		equal(t, "asked for again", again, second)
		site.Get(second.ThumbnailURL).Want(http.StatusOK)
		bob.Get("/uploads/" + second.ID).Want(http.StatusNotFound)
		bob.Do("POST", "/post", "upload", second.ID).Want(http.StatusBadRequest)

		form := []string{"upload", second.ID, "upload", first.ID, "alt", "a boat", "posted_at", second.TakenAt}
		retrying := ada.With("Idempotency-Key", "one")
		post := retrying.Do("POST", "/post", form...).Post()
		equal(t, "the first picture", post.Images[0].Alt+" "+post.Images[0].ContentType+" "+post.PostedAt.Format("2006"), "a boat image/jpeg 2019")
		equal(t, "a retry", retrying.Do("POST", "/post", form...).Post().ID, post.ID)
		retrying.Do("POST", "/post", "upload", first.ID).Want(http.StatusConflict)
		ada.Do("POST", "/post", form...).Want(http.StatusBadRequest)
		ada.Do("DELETE", "/uploads/"+second.ID).Want(http.StatusNoContent)
		equal(t, "the original is as it was sent", bytes.Equal(ada.Get(post.Images[0].URL+"/original").Want(http.StatusOK).Body, photo), true)
	})
}
