package mastodon

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
)

const (
	mediaPath   = v1 + "/media/{upload}"
	uploadsPath = "/api/pictures/uploads/"
)

func (h *handler) mediaRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: v1 + "/media", Access: actor, Class: write, Scope: "write:media", Body: form.Upload, Handle: h.addUpload},
		{Method: "POST", Path: v2 + "/media", Access: actor, Class: write, Scope: "write:media", Body: form.Upload, Handle: h.addUpload},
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

func (h *handler) addUpload(w http.ResponseWriter, r *route.Request) error {
	file, err := r.Params.File("file")
	if err != nil || file == nil {
		return invalid("the upload has no picture; send it as the multipart field file")
	}
	added, err := h.Uploads.Add(r.Context(), r.Caller.Login, file, r.Params.Text("description"))
	if err != nil {
		return err
	}
	return h.writeUpload(w, r, added)
}

func (h *handler) getUpload(w http.ResponseWriter, r *route.Request) error {
	waiting, err := h.Uploads.Get(r.Context(), r.Caller.Login, pathUpload(r))
	if err != nil {
		return err
	}
	return h.writeUpload(w, r, waiting)
}

func (h *handler) writeUpload(w http.ResponseWriter, r *route.Request, waiting blog.Upload) error {
	p, err := h.presenter(r)
	if err != nil {
		return err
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
