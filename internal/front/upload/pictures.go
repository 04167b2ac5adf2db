package upload

import (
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
	ID blog.ID `json:"id"`
	// State is always ready, since a picture is developed before its upload is answered.
	State        string `json:"state"`
	ThumbnailURL string `json:"thumbnail_url"`
	// These three are what the file offers for its post.
	TakenAt string `json:"taken_at"`
	Caption string `json:"caption"`
	Alt     string `json:"alt"`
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
	added, err := services.Uploads.Add(r.Context(), r.Caller.Login, draft.Uploads[0], r.Params.Text(form.AltParam))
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
		ID: upload.ID, State: "ready", ThumbnailURL: PicturesPath + waiting.Address(upload, blog.Thumbnail, signer),
		Caption: upload.Offer.Caption, Alt: upload.Offer.Alt,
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
		return uploads.Send(r.Context(), r.Params.Word(post.SignatureParam), owner, r.PathText("name"), func(contentType string, data []byte) {
			w.Header().Set("Content-Type", contentType)
			_ = route.Observe(w).WriteWhole(data) // It fails only if the client has gone.
		})
	}
}
