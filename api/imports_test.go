package api_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// zipOf takes names and contents in turn.
func zipOf(t *testing.T, pairs ...string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(pairs); i += 2 {
		entry, err := archive.Create(pairs[i])
		testenv.Check(t, err)
		_, err = io.WriteString(entry, pairs[i+1])
		testenv.Check(t, err)
	}
	testenv.Check(t, archive.Close())
	return packed.Bytes()
}

func onePicture(t *testing.T) []byte { return zipOf(t, "a.png", string(testenv.Picture(1))) }

func importStatus(t *testing.T, caller *testenv.Client) (status jobs.Status) {
	testenv.Check(t, json.Unmarshal(caller.Get("/import").Want(200).Body, &status))
	return status
}

func importOutcome(t *testing.T, caller *testenv.Client) (status jobs.Status) {
	testenv.Eventually(t, "the import's end", func() bool {
		status = importStatus(t, caller)
		return status.State != jobs.Running
	})
	return status
}

// stalledImport sends the start of an archive, and returns a function that sends the rest and gives the answer's status.
func stalledImport(t *testing.T, caller *testenv.Client) (finish func() int) {
	archive, answered := onePicture(t), make(chan int, 1)
	body, sender := io.Pipe()
	t.Cleanup(func() { sender.CloseWithError(io.ErrUnexpectedEOF) })
	go func() {
		defer close(answered)
		if response, err := caller.Open("POST", "/import", "application/zip", io.MultiReader(bytes.NewReader(archive[:9]), body)); err == nil {
			answered <- response.StatusCode
			response.Body.Close()
		}
	}()
	testenv.Eventually(t, "the import's start", func() bool { return importStatus(t, caller).State == jobs.Running })
	return func() int {
		_, _ = sender.Write(archive[9:])
		sender.Close()
		return <-answered
	}
}

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("%v are left: %v", left, err)
	}
}

func TestAnArchiveInPartsIsImportedAndReadsNothingElse(t *testing.T) {
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a URL was fetched") }))
	defer outside.Close()
	folder := t.TempDir()
	running := serve(t, app.Options{Gateway: true, OwnFolder: folder})
	ada := running.SignUp("ada")
	equal(t, "at first", string(bytes.TrimSpace(ada.Get("/import").Body)), `{"state":"none","posted":0,"skipped":0,"failed":0,"reached":0,"total":0}`)

	onDisk := testenv.Path("internal", "photo", "testdata", "progressive.jpg")
	list := fmt.Sprintf(`[{"media": [{"uri": "media/posts/201907/1.png", "title": "Low tide", "creation_timestamp": 1562243445}]},
		{"media": [{"uri": %q}]}, {"media": [{"uri": %q}]}]`, outside.URL, onDisk)
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	testenv.Check(t, parts.WriteField("login", "ada"))
	for _, archive := range [][]byte{
		zipOf(t, "content/posts_1.json", list, "urls.txt", outside.URL),
		zipOf(t, "media/posts/201907/1.png", string(testenv.Picture(1)), "messages/inbox/bob_1/photos/2.png", string(testenv.Picture(2))),
	} {
		part, err := parts.CreateFormFile("archive", "../part.zip")
		testenv.Check(t, err)
		_, err = part.Write(archive)
		testenv.Check(t, err)
	}
	testenv.Check(t, parts.Close())
	running.Send("POST", "/import", parts.FormDataContentType(), body.Bytes()).Want(202)

	status := importOutcome(t, ada)
	equal(t, "a failure's name", status.Failures[0].Name, "part.zip/content/posts_1.json")
	status.Failures = nil
	if diff := cmp.Diff(jobs.Status{
		ID: status.ID, State: jobs.Done, Posted: 1, Skipped: 2, Failed: 2, Reached: 5, Total: 5,
		SkippedByKind: []importer.Kind{{Reason: "no post of its archive names it", Count: 1}, {Reason: "sent in a direct message", Count: 1}},
	}, status, cmpopts.EquateComparable(blog.ID{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	equal(t, "caption", ada.Get("/users/ada/posts").Posts()[0].Caption, "Low tide")
	equal(t, "someone else's state", importStatus(t, running.SignUp("bob")).State, jobs.None)
	wantEmpty(t, folder)
}

func TestARefusedImportChangesNothing(t *testing.T) {
	folder := t.TempDir()
	ada := serve(t, app.Options{ImportLimit: 4 << 10, OwnFolder: folder}).SignUp("ada")
	ada.Send("POST", "/import", "application/zip", onePicture(t)).Want(202)
	importOutcome(t, ada)
	for name, test := range map[string]struct {
		contentType, body string
		want              int
	}{
		"a picture":      {"image/png", string(testenv.Picture(2)), 415},
		"a list of URLs": {"text/plain", "http://127.0.0.1:1/a.png", 415},
		"a little over":  {"application/zip", "PK\x03\x04" + strings.Repeat("x", 4<<10), 413},
		"far over":       {"application/zip", "PK\x03\x04" + strings.Repeat("x", 100<<10), 413},
		"an empty form":  {"multipart/form-data; boundary=b", "--b--\r\n", 400},
		"a cut form":     {"multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=archive\r\n\r\nPK\x03\x04", 400},
	} {
		equal(t, name, ada.Send("POST", "/import", test.contentType, []byte(test.body)).Status, test.want)
		status := importStatus(t, ada)
		equal(t, "the status after "+name, fmt.Sprint(status.State, status.Posted), fmt.Sprint(jobs.Done, 1))
	}
	wantEmpty(t, folder)
}

func TestAnImportThatFailsSaysWhy(t *testing.T) {
	running := serve(t, app.Options{Quota: 50 << 10})
	ada := running.SignUp("ada")
	var large []string
	for seed := range 30 {
		large = append(large, fmt.Sprint(seed, ".png"), string(testenv.Noise(seed, 80, 80)))
	}
	for want, archive := range map[string][]byte{
		"archive: the archive is damaged": onePicture(t)[:99],
		"outside itself":                  zipOf(t, "../a.png", ""),
		"ask Instagram for one in":        zipOf(t, "content/posts_1.html", ""),
		"storage is full":                 zipOf(t, large...),
	} {
		ada.Send("POST", "/import", "application/octet-stream", archive).Want(202)
		status := importOutcome(t, ada)
		equal(t, want, status.State, jobs.Failed)
		contains(t, status.Error, want)
		equal(t, "all were posted", status.Posted >= 30, false)
	}
}

func TestAUserHasOneImportOnAllInstances(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		here := serveOn(t, s, app.Options{Gateway: true}).SignUp("ada")
		there := apptest.Serve(t, apptest.Alone(s), app.Options{Gateway: true}).SignIn("ada")
		finish := stalledImport(t, here)
		equal(t, "elsewhere", importStatus(t, there).State, jobs.Running)
		here.Send("POST", "/import", "application/zip", onePicture(t)).Want(409)
		there.Send("POST", "/import", "application/zip", onePicture(t)).Want(409)
		equal(t, "the first", finish(), 202)
		equal(t, "posted", importOutcome(t, there).Posted, 1)
		there.Send("POST", "/import", "application/zip", onePicture(t)).Want(202)
		again := importOutcome(t, here)
		equal(t, "again", fmt.Sprint(again.State, again.Posted, again.Skipped), fmt.Sprint(jobs.Done, 0, 1))
	})
}

func TestAnImportOfASilentInstanceCanBeSentAgain(t *testing.T) {
	s := testenv.OpenSQLite(t, t.TempDir())
	past := func() time.Time { return time.Now().Add(-time.Minute) }
	silent := apptest.Serve(t, apptest.Alone(s), app.Options{Gateway: true, Now: past}).SignUp("ada")
	stalledImport(t, silent)
	ada := serveOn(t, s, app.Options{Gateway: true}).SignIn("ada")
	contains(t, importStatus(t, ada).Error, "send the archive again")
	ada.Send("POST", "/import", "application/zip", onePicture(t)).Want(202)
	equal(t, "posted", importOutcome(t, ada).Posted, 1)
}

func TestDeletingAnAccountEndsItsImport(t *testing.T) {
	running := serve(t, app.Options{})
	ada := running.SignUp("ada")
	finish := stalledImport(t, ada)
	ada.Do("DELETE", "/users/ada").Want(204)
	finish()
	running.Imports.Close()
	latest, err := running.Store.Import(t.Context(), "ada")
	testenv.Check(t, err)
	equal(t, "the import", latest, blog.Import{})
	posts, err := running.Store.Posts(t.Context(), "ada", blog.Span{Limit: 1})
	testenv.Check(t, err)
	equal(t, "posts", len(posts), 0)
}

// sendParts takes names and contents in turn, and returns the import's outcome.
func sendParts(t *testing.T, caller *testenv.Client, pairs ...string) jobs.Status {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for i := 0; i < len(pairs); i += 2 {
		part, err := parts.CreateFormFile("archive", pairs[i])
		testenv.Check(t, err)
		_, err = io.WriteString(part, pairs[i+1])
		testenv.Check(t, err)
	}
	testenv.Check(t, parts.Close())
	caller.Send("POST", "/import", parts.FormDataContentType(), body.Bytes()).Want(202)
	return importOutcome(t, caller)
}

func TestAnUploadedArchiveKeepsWhatIsPrivate(t *testing.T) {
	const (
		outbox = `{"orderedItems": [{"type": "Create", "object": {"to": ["https://www.w3.org/ns/activitystreams#Public"],
			"attachment": [{"mediaType": "image/png", "url": "media_attachments/files/1.png"}]}},
			{"type": "Create", "object": {"to": [], "attachment": [{"mediaType": "image/png", "url": "media_attachments/files/2.png"}]}}]}`
		year    = "Takeout/Google Photos/Photos from 2019/"
		sidecar = `{"photoTakenTime": {"timestamp": "1562243445"}}`
	)
	running := serve(t, app.Options{})
	shown, private := string(testenv.Picture(1)), string(testenv.Picture(2))
	for login, test := range map[string]struct {
		parts  []string
		reason string
	}{
		"mastodon": {[]string{"a.zip", string(zipOf(t, "outbox.json", outbox, "media_attachments/files/1.png", shown, "media_attachments/files/2.png", private))}, "sent in a direct message"},
		"icloud":   {[]string{"a.zip", string(zipOf(t, "Photo Details.csv", "imgName,hidden,deleted\n1.png,no,no\n2.png,yes,no", "1.png", shown, "2.png", private))}, "hidden"},
		"takeout": {[]string{
			"takeout-20250601T120000Z-001.zip", string(zipOf(t, year+"1.png", shown)), "Wedding-002.MP4", "\x00\x00\x00\x18ftypmp42",
			"takeout-20250601T120000Z-003.zip", string(zipOf(t, year+"1.png.json", sidecar)),
		}, "a video, and this site has no ffmpeg"},
	} {
		caller := running.SignUp(login)
		status := sendParts(t, caller, test.parts...)
		equal(t, login, fmt.Sprint(status.State, status.Posted, status.SkippedByKind), fmt.Sprint(jobs.Done, 1, []importer.Kind{{Reason: test.reason, Count: 1}}))
		equal(t, login+"'s picture", string(caller.Get(caller.Get("/users/" + login + "/posts").Posts()[0].Images[0].URL).Body) == shown, true)
	}
}

// sendWithField sends an archive in a form whose last field is another.
func sendWithField(t *testing.T, caller *testenv.Client, archive []byte, name, value string) *testenv.Response {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	part, err := parts.CreateFormFile("archive", "a.zip")
	testenv.Check(t, err)
	_, err = part.Write(archive)
	testenv.Check(t, errors.Join(err, parts.WriteField(name, value), parts.Close()))
	return caller.Send("POST", "/import", parts.FormDataContentType(), body.Bytes())
}

func visibilitiesOf(caller *testenv.Client, path string) string {
	var found []string
	for _, post := range caller.Get(path).Posts() {
		found = append(found, post.Visibility)
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestAHeldImportIsPublishedAndUndoneWithoutItsArchive(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob := s.Member("ada"), s.Member("bob")
		archive := zipOf(t, "1.png", string(testenv.Picture(1)), "2.png", string(testenv.Picture(2)), "3.png", string(testenv.Picture(3)))
		sendWithField(t, ada, archive, "visibility", "private").WantProblem(400, "invalid_parameter")
		sendWithField(t, ada, archive, "visibility", " Me").Want(202)
		first := importOutcome(t, ada).ID.String()
		equal(t, "held", visibilitiesOf(ada, "/imports/"+first+"/posts")+"|"+visibilitiesOf(bob, "/users/ada/posts"), "me me me|")

		ada.Send("POST", "/import?visibility=me", "application/zip", zipOf(t, "4.png", string(testenv.Picture(4)))).Want(202)
		importOutcome(t, ada)
		bob.Do("POST", "/import/publish", "id", first).Want(404)
		bob.Get("/imports/" + first + "/posts").Want(404)
		ada.Do("PATCH", ada.Get("/imports/" + first + "/posts").Posts()[0].Path(), "caption", "mine").Want(200)
		ada.Do("POST", "/import/publish", "id", first, "visiblity", "followers").Want(400)
		for _, step := range [][2]string{{"followers", "followers followers me me"}, {"public", "me me public public"}, {"me", "me me public public"}} {
			ada.Do("POST", "/import/publish", "id", first, "visibility", step[0]).Want(202)
			equal(t, "published to "+step[0], visibilitiesOf(ada, "/users/ada/posts"), step[1])
		}

		for range 2 {
			ada.Do("DELETE", "/import").Want(204)
			var listed []struct {
				ID                 string
				Posts, Unpublished int
			}
			ada.Get("/imports").Want(200).Decode(&listed)
			equal(t, "the imports after the last is undone", fmt.Sprint(listed), "[{"+first+" 3 0}]")
		}
		ada.Do("DELETE", "/import?id="+first).Want(204)
		equal(t, "after both are undone", visibilitiesOf(ada, "/users/ada/posts"), "")
		ada.Send("POST", "/import", "application/zip", archive).Want(202)
		equal(t, "posted afresh", importOutcome(t, ada).Posted, 3)
	})
}

func TestARunningImportIsNeitherPublishedNorUndone(t *testing.T) {
	ada := serve(t, app.Options{}).SignUp("ada")
	finish := stalledImport(t, ada)
	ada.Do("POST", "/import/publish").WantProblem(409, "import_running")
	ada.Do("DELETE", "/import").WantProblem(409, "import_running")
	equal(t, "its answer", finish(), 202)
}
