package e2e_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

const (
	importState  = "#import .outcome [role=status]"
	importButton = "#import button.strong"
)

func chooseArchive(t *testing.T, browser *testenv.Browser, content []byte) {
	path := filepath.Join(t.TempDir(), "holiday.tgz")
	testenv.Check(t, os.WriteFile(path, content, 0o600))
	browser.ChooseFiles("[name=archive]", path)
}

func TestWebImportsAnArchiveWhileTheMemberIsAway(t *testing.T) {
	site := startWebSite(t, "--import-limit", "1MiB")
	browser, ada := site.member("ada")
	tour := newTour(t, browser)
	browser.Open("/app/settings")
	chooseArchive(t, browser, make([]byte, 2<<20))
	browser.Tap(importButton)
	browser.WaitForText("#import .problem", "That is 2 MiB, and this site takes up to 1 MiB.")
	chooseArchive(t, browser, testenv.Picture(0))
	browser.Tap(importButton)
	browser.WaitForText("#import .problem", `"holiday.tgz" is not a zip or a tgz.`)

	files := [][]byte{testenv.Picture(0), testenv.Picture(1), testenv.Picture(1), testenv.Noise(2, 64, 64)[:200]}
	chooseArchive(t, browser, tgzOf(t, len(files), func(n int) []byte { return files[n] }))
	site.setFault(onForms(stalled, working))
	browser.Tap(importButton)
	browser.Tap(`.tabbar [href="/"]`)
	testenv.Eventually(t, "a warning", func() bool { return browser.Warnings() == 1 })
	tour.checkAt("import-sending", "#import form")
	browser.Tap("#import [data-cancel]")
	browser.WaitForText("#import .problem", cancelledTooLate)

	site.setFault(nil)
	browser.Tap(importButton)
	browser.WaitFor(countOf(importState), "1")
	browser.Follow(`.tabbar [href="/"]`)
	importWhen(t, ada, hasEnded)
	browser.Follow(`.tools [href="/app/settings"]`)
	browser.WaitForText(importState, "Your import is done.")
	browser.WaitForText(".tally", "2 posted, 1 left out, 1 failed.")
	browser.WaitForText(".skipped", "1 × a copy of another picture")
	browser.WaitFor(`document.querySelector(".failures bdi").textContent.endsWith("3.png")`, "true")
	tour.checkAt("import-done", "#import")
	browser.Follow(".outcome a")
	browser.WaitFor(countOf(".tile"), "2")
	tour.check("import-held")
	wantPublic := func(count int) {
		testenv.Eventually(t, fmt.Sprint(count, " public posts"), func() bool { return len(site.Get("/users/ada/posts").Posts()) == count })
	}
	wantPublic(0)
	browser.Tap(".review .primary")
	wantPublic(2)

	tour.visit("imports", "/app/imports")
	browser.Follow(".rows a")
	browser.Tap(".review .confirm button")
	browser.Follow(":popover-open .destructive")
	wantPublic(0)
}

func TestWebFollowsAnImportAndSaysThatItWasCutShort(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	// An archive that never finishes arriving keeps the import running.
	body, sender := io.Pipe()
	go func() {
		if answer, err := ada.Open(http.MethodPost, "/import", "application/gzip", body); err == nil {
			answer.Body.Close()
		}
	}()
	defer sender.Close()
	importWhen(t, ada, func(status jobs.Status) bool { return status.State == jobs.Running })
	browser.Open("/app/settings")
	browser.WaitForText(importState, "Your archive is still being uploaded.")
	newTour(t, browser).checkAt("import-running", "#import")
	browser.Type("[name=bio]", "half typed")

	site.Kill()
	site.Start()
	browser.WaitForText("#import .why", "The import was cut short when its server stopped; send the archive again, and only what is missing is added.")
	chooseArchive(t, browser, tgzOf(t, 3, testenv.Picture))
	browser.Tap(importButton)
	browser.WaitForText(".tally", "3 posted, 0 left out, 0 failed.")
	browser.WaitFor(valueOf("[name=bio]"), "half typed")
}

// slowUpload passes an archive on at 10 KiB a second, which is just enough for the site to wait for it.
func slowUpload(w http.ResponseWriter, r *http.Request, site http.Handler) {
	if r.URL.Path == "/app/import" {
		// A server notices that its client has left only once it has read the body.
		whole, _ := io.ReadAll(r.Body)
		body, feeder := io.Pipe()
		defer body.Close()
		go func() {
			for part := range slices.Chunk(whole, 1<<10) {
				if _, err := feeder.Write(part); err != nil {
					return
				}
				time.Sleep(100 * time.Millisecond)
			}
		}()
		r.Body = body
	}
	site.ServeHTTP(w, r)
}

func TestWebSaysThatAnArchiveIsStillUploadingAndThenThatItWasCutOff(t *testing.T) {
	site := startWebSite(t)
	browser, ada := site.member("ada")
	site.setFault(slowUpload)
	browser.Open("/app/settings")
	chooseArchive(t, browser, tgzOf(t, 1, func(int) []byte { return testenv.Noise(0, 1000, 1000) }))
	browser.Tap(importButton)
	importWhen(t, ada, func(status jobs.Status) bool { return status.State == jobs.Running })
	browser.Tap(profileForm + " .row button")
	second := browser.NewTab()
	second.Open("/app/settings")
	for _, tab := range []*testenv.Browser{browser, second} {
		tab.WaitForText("#import .outcome", "Your archive is still being uploaded. Keep the tab that is sending it open.")
	}
	browser.Tap("#import [data-cancel]")
	for _, tab := range []*testenv.Browser{browser, second} {
		tab.WaitForText("#import .why", "The upload ended before the whole archive had arrived, so nothing was imported; send it again.")
	}
}

func TestWebSaysPlainlyWhyAnImportFailed(t *testing.T) {
	browser, _ := startWebSite(t, "--quota", "100KiB").member("ada")
	large := tgzOf(t, 1, func(int) []byte { return testenv.Noise(0, 300, 300) })
	for _, test := range []struct {
		archive []byte
		why     string
	}{
		{append([]byte("PK\x03\x04"), make([]byte, 600)...), "Holiday.tgz: the archive is damaged or incomplete; get a fresh copy of it."},
		{large, "The import stopped, as the account's storage is full; make room and import again, and only what is missing is added."},
	} {
		browser.Open("/app/settings")
		chooseArchive(t, browser, test.archive)
		browser.Tap(importButton)
		browser.WaitForText("#import .why", test.why)
	}
}

func TestWebLinksEachOriginalForItsAuthorAlone(t *testing.T) {
	site := startWebSite(t, "--originals", "file://"+t.TempDir())
	browser, ada := site.member("ada")
	second := phonePhoto(t)
	post := publishAll(ada, testenv.Picture(0), second)
	browser.Open(pageOf(post))
	browser.Tap(".originals summary")
	browser.WaitFor(countOf(".originals a"), "2")
	browser.Point(".originals a:last-child")
	newTour(t, browser).check("originals")
	path := browser.Eval(`document.querySelector(".originals a:last-child").pathname`)
	browser.WaitFor(`fetch("`+path+`").then(answer => answer.status)`, "200")
	if !bytes.Equal(ada.Get(path).Body, second) {
		t.Errorf("%s is not the upload", path)
	}
	if page := site.SignUp("bob").Get(pageOf(post)).Want(http.StatusOK).Body; bytes.Contains(page, []byte("/original")) {
		t.Error("another member is offered the original")
	}
}
