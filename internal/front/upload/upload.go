// Package upload takes the archives that members send, for every front.
package upload

import (
	"net/http"

	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// Field names the files of an archive in a form.
const Field = "archive"

// formOverhead has room for the headers and boundaries around the files.
const formOverhead = 64 << 10

// Import starts the caller's import from the body of a form.Streamed route.
func Import(w http.ResponseWriter, r *route.Request, imports *jobs.Service) (jobs.Status, error) {
	if err := imports.CheckSize(r.ContentLength - formOverhead); err != nil {
		return jobs.Status{}, err
	}
	body, err := form.Paced(w, r.Request, imports.Limit()+2*formOverhead)
	if err != nil {
		return jobs.Status{}, err
	}
	return imports.Start(r.Context(), r.Caller.Login, func(yield func(jobs.Upload, error) bool) {
		for file, err := range form.Files(r.Request, body, Field) {
			if !yield(jobs.Upload(file), err) {
				return
			}
		}
	})
}
