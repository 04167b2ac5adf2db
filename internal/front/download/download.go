// Package download sends a user's export or the site's archive, for every front that offers them.
package download

import (
	"mime"
	"net/http"
	"time"

	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/transfer/export"
)

// Export returns a handler that sends the caller's export as a file.
func Export(config front.Config) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		return send(w, r, config.Exports, "img2web-"+string(r.Caller.Login)+".zip", func() error { return config.Exports.Write(r.Context(), w, r.Caller) })
	}
}

// Archive is Export for all that every member may see.
func Archive(config front.Config) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		if err := r.Caller.CheckAdmin(); err != nil {
			return err
		}
		name := "archive-" + config.Now().UTC().Format(time.DateOnly) + ".zip"
		return send(w, r, config.Exports, name, func() error { return config.Exports.WriteSite(r.Context(), w, r.Caller, config.LanguageOf(r)) })
	}
}

func send(w http.ResponseWriter, r *route.Request, exports *export.Service, name string, write func() error) error {
	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if r.Method == http.MethodHead {
		return nil
	}
	defer route.Observe(w).YieldWhen(exports.IsCrowded)()
	return write()
}
