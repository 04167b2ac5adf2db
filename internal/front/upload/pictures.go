package upload

import (
	"io"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
	waiting "github.com/img2web/img2web/internal/service/upload"
)

// PicturesPath starts the address of each file of a picture that waits for its post.
const PicturesPath = "/uploads/files/"

// Picture is how the API and the pages' scripts are told of an upload.
type Picture struct {
	ID           blog.ID `json:"id"`
	State        string  `json:"state"`
	ThumbnailURL string  `json:"thumbnail_url"`
	// Progress is in percent. Error is why it has failed.
	Progress int    `json:"progress"`
	Error    string `json:"error,omitzero"`
	// These four are what the file offers for its post.
	TakenAt   string `json:"taken_at"`
	Caption   string `json:"caption"`
	Alt       string `json:"alt"`
	HasMotion bool   `json:"has_motion"`
}

// AddPicture keeps the one image of a request for a post of the caller's.
func AddPicture(r *route.Request, services front.Services) (Picture, error) {
	draft, err := r.Params.Draft(r.Header)
	if err != nil {
		return Picture{}, err
	}
	if len(draft.Uploads) != 1 {
		return Picture{}, blog.Errorf(blog.InvalidParameter, "an upload is one image, sent as %s; this has %d", form.ImageParam, len(draft.Uploads))
	}
	picture := post.Draft{Uploads: draft.Uploads, Clips: draft.Clips, Motion: draft.Motion, Alts: []string{r.Params.Text(form.AltParam)}}
	added, err := services.Uploads.Add(r.Context(), r.Caller.Login, picture)
	if err != nil {
		return Picture{}, err
	}
	return describe(r, services, added)
}

// FindPicture returns the caller's upload that the path names.
func FindPicture(r *route.Request, services front.Services) (Picture, error) {
	id, err := r.PathID("id")
	if err != nil {
		return Picture{}, err
	}
	found, err := services.Uploads.Get(r.Context(), r.Caller.Login, id)
	if err != nil {
		return Picture{}, err
	}
	return describe(r, services, found)
}

func describe(r *route.Request, services front.Services, upload blog.Upload) (Picture, error) {
	signer, err := services.Posts.Signer(r.Context(), r.Caller)
	if err != nil {
		return Picture{}, err
	}
	picture := Picture{
		ID: upload.ID, State: "ready", Progress: 100, ThumbnailURL: PicturesPath + waiting.Address(upload, blog.Thumbnail, signer),
		Caption: upload.Offer.Caption, Alt: upload.Offer.Alt, HasMotion: upload.Offer.Motion,
	}
	if upload.IsProcessing() {
		picture.State, picture.Progress = "processing", upload.Transcoding.Percent
	} else if !upload.IsReady() {
		picture.State, picture.Progress, picture.Error = "failed", 0, upload.Transcoding.Failure
	}
	if taken := upload.Details.Decode().Time(); services.Posts.CanDate(taken) {
		picture.TakenAt = taken.Format(time.RFC3339Nano)
	}
	return picture, nil
}

// SendPicture returns the handler of PicturesPath + "{login}/{name}".
func SendPicture(uploads *waiting.Service) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		owner, err := r.PathLogin()
		if err != nil {
			return err
		}
		defer route.Observe(w).YieldWhen(uploads.IsCrowded)()
		return uploads.Send(r.Context(), r.Params.Word(post.SignatureParam), owner, r.PathText("name"), func(contentType string, content io.ReadSeeker) {
			w.Header().Set("Content-Type", contentType)
			r.KeepOneRange()
			http.ServeContent(w, r.Request, "", time.Time{}, content)
		})
	}
}
