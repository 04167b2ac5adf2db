package mastodon

import (
	"context"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
	"github.com/img2web/img2web/internal/service/post"
)

const (
	mediaPath   = v1 + "/media/{upload}"
	uploadsPath = "/api/pictures/uploads/"
)

func (h *handler) mediaRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: v1 + "/media", Access: actor, Class: write, Scope: "write:media", Body: form.Media, Handle: h.addUpload(h.Uploads.AddReady)},
		{Method: "POST", Path: v2 + "/media", Access: actor, Class: write, Scope: "write:media", Body: form.Media, Handle: h.addUpload(h.Uploads.Add)},
		{Method: "GET", Path: mediaPath, Access: actor, Class: read, Scope: "write:media", Handle: h.getUpload},
		{Method: "PUT", Path: mediaPath, Access: actor, Class: write, Scope: "write:media", Handle: h.describeUpload},
		{Method: "DELETE", Path: mediaPath, Access: actor, Class: write, Scope: "write:media", Handle: h.discardUpload},
		{Method: "GET", Path: uploadsPath + "{login}/{name}", Access: anyone, Class: read, Handle: upload.SendPicture(h.Uploads)},
		{Method: "GET", Path: blankAvatarPath, Access: anyone, Handle: servePNG(blankAvatar)},
		{Method: "GET", Path: blankHeaderPath, Access: anyone, Handle: servePNG(blankHeader)},
	}
}

// pathUpload returns the id of no upload for a path that has none.
func pathUpload(r *route.Request) blog.ID {
	id, _ := parseID(r.PathText("upload"))
	return blog.ID(id)
}

func (h *handler) addUpload(add func(context.Context, blog.Login, post.Draft) (blog.Upload, error)) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		errNoFile := invalid("the upload has no picture; send it as the multipart field file")
		if r.Params.Text(form.FileParam) == "" {
			return errNoFile
		}
		draft := post.Draft{Alts: []string{r.Params.Text("description")}}
		if err := r.Params.AddFile(&draft, r.Params.Text(form.FileParam)); err != nil {
			return errNoFile
		}
		added, err := add(r.Context(), r.Caller.Login, draft)
		if err != nil {
			return err
		}
		return h.writeUpload(w, r, added, http.StatusAccepted)
	}
}

func (h *handler) getUpload(w http.ResponseWriter, r *route.Request) error {
	waiting, err := h.Uploads.Get(r.Context(), r.Caller.Login, pathUpload(r))
	if err != nil {
		return err
	}
	return h.writeUpload(w, r, waiting, http.StatusPartialContent)
}

// writeUpload tells by its status that a clip is still being transcoded, as Mastodon does.
func (h *handler) writeUpload(w http.ResponseWriter, r *route.Request, waiting blog.Upload, ifProcessing int) error {
	if failure := waiting.Transcoding.Failure; failure != "" {
		return invalid("%s", failure)
	}
	p, err := h.presenter(r)
	if err != nil {
		return err
	}
	if waiting.IsProcessing() {
		w.Header().Set("Content-Type", jsonType)
		w.WriteHeader(ifProcessing)
	}
	return writeJSON(w, p.upload(waiting))
}

func (h *handler) describeUpload(w http.ResponseWriter, r *route.Request) error {
	if alt := r.Params.Optional("description"); alt != nil {
		if err := h.Uploads.Describe(r.Context(), r.Caller.Login, pathUpload(r), *alt); err != nil {
			return err
		}
	}
	return h.getUpload(w, r)
}

func (h *handler) discardUpload(w http.ResponseWriter, r *route.Request) error {
	return done(w, h.Uploads.Discard(r.Context(), r.Caller.Login, pathUpload(r)))
}
