package web_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestSettingsShowHowFarAnotherInstanceIsWithAnImport(t *testing.T) {
	now := time.Now()
	s := apptest.Embedded(t, app.Options{Now: func() time.Time { return now }})
	browser := inBrowser(s.Member("ada"))
	status := fmt.Sprintf(`{"state": "running", "posted": 5, "skipped": 2, "reached": 7, "total": 20, "beat": %q}`, now.Format(time.RFC3339))
	_, err := s.Store.ReplaceImport(t.Context(), blog.Import{Login: "ada", Job: 1, Status: status}, 0)
	testenv.Check(t, err)

	page := open(t, browser, "/app/settings")
	wantEqual(t, "the tally", page.texts("class", "tally"), "7 of 20: 5 posted, 2 left out, 0 failed.")
	wantEqual(t, "the bar", page.attributes("aria-label", "Import", "value"), "7")
	wantEqual(t, "the form", page.attributes("name", "archive", "type"), "")
}

func TestAnArchiveIsNotImportedIntoAnotherAccount(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada, bob := inBrowser(s.Member("ada")), inBrowser(s.Member("bob"))
	action := open(t, ada, "/app/settings").find("id", "import")[0].attributes("method", "post", "action")
	wantRefusal(t, bob.Send(http.MethodPost, action, "application/zip", []byte("PK\x03\x04")), 403,
		"This page was opened as @ada, but you are now signed in as @bob, so nothing was changed; reload the page.")
}
