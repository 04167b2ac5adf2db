// Package upload takes the pictures and archives that members send, for every front.
package upload

import (
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// Field names the files of an archive in a form.
const Field = "archive"

// formOverhead has room for the headers and boundaries around the files.
const formOverhead = 64 << 10

// Import starts the caller's import from the body of a form.Streamed route. The request may narrow widest.
func Import(w http.ResponseWriter, r *route.Request, imports *jobs.Service, widest blog.Visibility) (jobs.Status, error) {
	fields := url.Values{form.VisibilityParam: r.Params.Texts(form.VisibilityParam)}
	narrowest := func() (blog.Visibility, error) {
		for _, typed := range fields[form.VisibilityParam] {
			asked, err := blog.ParseVisibility(typed)
			if err != nil {
				return asked, err
			}
			widest = max(widest, asked)
		}
		return widest, nil
	}
	if _, err := narrowest(); err != nil {
		return jobs.Status{}, err
	}
	if err := imports.CheckSize(r.ContentLength - formOverhead); err != nil {
		return jobs.Status{}, err
	}
	body, err := form.Paced(w, r.Request, imports.Limit()+2*formOverhead)
	if err != nil {
		return jobs.Status{}, err
	}
	uploads := func(yield func(jobs.Upload, error) bool) {
		for file, err := range form.Files(r.Request, body, Field, fields) {
			if !yield(jobs.Upload(file), err) {
				return
			}
		}
	}
	return imports.Start(r.Context(), r.Caller.Login, jobs.Request{Uploads: uploads, Visibility: narrowest})
}
