package web

import (
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/front/upload"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

const importPath = "/app/import"

// importing is the caller's latest import, and the form for the next.
type importing struct {
	jobs.Status
	MaxBytes int64
}

func (s settings) Import() (importing, error) {
	status, err := s.h.Imports.Status(s.r.Context(), s.r.Caller.Login)
	return importing{status, s.h.Imports.Limit()}, err
}

func (i importing) Limit() string { return humanize.IBytes(uint64(i.MaxBytes)) }

func (i importing) Why() string { return capitalized(i.Error) + "." }

// UnnamedFailures is how many more there were than the status names.
func (i importing) UnnamedFailures() int { return i.Failed - len(i.Failures) }

func (h *handler) startImport(w http.ResponseWriter, r *route.Request) error {
	if _, err := upload.Import(w, r, h.Imports); err != nil {
		return h.refusedSetting(r, err)
	}
	return seeOther(w, settingsPath+"#import")
}
