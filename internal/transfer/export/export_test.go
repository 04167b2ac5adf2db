package export_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/export"
)

func unzip(t *testing.T, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testenv.Check(t, err)
	files := map[string]string{}
	for _, entry := range archive.File {
		content, err := fs.ReadFile(archive, entry.Name)
		testenv.Check(t, err)
		files[entry.Name] = string(content)
	}
	return files
}

func TestAnExportHoldsOnlyItsOwnersDataInTheDocumentedFormat(t *testing.T) {
	running := apptest.Embedded(t, app.Options{Gateway: true})
	ada := running.SignUp("ada")
	running.SignUp("bob").Publish("not ada's")
	ada.Subscribe("bob")
	ada.Do("PATCH", "/users/ada", "display_name", "Ada L.", "bio", "<script>", "private", "true").Want(200)
	ada.Do("PUT", "/mutes/bob").Want(204)
	site, err := running.Store.Site(t.Context())
	testenv.Check(t, err)
	ada.Do("DELETE", ada.Publish("deleted").Path()).Want(204)
	id := blog.PostIDAt(time.Date(2019, 7, 8, 9, 10, 11, 500_000_000, time.UTC), [8]byte{})
	post, stored := testenv.StoredPost("ada", id, "../<script>\n海", testenv.Picture(1))
	post.Images[0].Alt = `"><script>`
	testenv.Check(t, running.Posts.Insert(t.Context(), post, stored))

	files := unzip(t, ada.Get("/export").Want(200).Body)
	page, stem := files["index.html"], "2019-07-08_091011_"+id.String()
	delete(files, "index.html")
	want := map[string]string{
		"pictures/" + stem + "_1.png": string(testenv.Picture(1)),
		"img2web-export.json": `{
  "version": 3,
  "site": "` + site.ID + `",
  "login": "ada",
  "display_name": "Ada L.",
  "bio": "<script>",
  "private": true,
  "subscriptions": [
    "bob"
  ],
  "followers": [],
  "requested": [],
  "blocks": [],
  "mutes": [
    "bob"
  ],
  "bells": []
}
`,
		"posts/" + stem + ".json": `{
  "id": "` + id.String() + `",
  "posted_at": "2019-07-08T09:10:11.5Z",
  "caption": "../<script>\n海",
  "visibility": "public",
  "images": [
    {
      "file": "pictures/` + stem + `_1.png",
      "alt": "\"><script>"
    }
  ]
}
`,
	}
	if diff := cmp.Diff(want, files); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, part := range []string{`src="pictures/` + stem + `_1.png"`, "8 July 2019, 09:10 UTC", "../&lt;script&gt;\n海", "@bob"} {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
	if strings.Contains(page, "<script") {
		t.Errorf("a user's text became markup:\n%s", page)
	}
}

// interfering acts before each picture is read.
type interfering struct {
	*apptest.Site
	before func(post *blog.Post, file blog.FileID) error
}

func (i interfering) Open(ctx context.Context, stored *blog.Post, file blog.FileID) *post.Reader {
	if err := i.before(stored, file); err != nil {
		// No store of this name can be reached.
		stored = &blog.Post{Author: stored.Author, ID: stored.ID, Images: slices.Clone(stored.Images)}
		stored.Images[file.Position].Media = err.Error()
	}
	return i.Posts.Open(ctx, stored, file)
}

func (i interfering) export(ctx context.Context, w io.Writer) error {
	return export.New(export.Config{Store: i.Store, Posts: i, Relations: i.Relations, Reactions: i.Reactions, Notifications: i.Notifications, Albums: i.Albums}).Write(ctx, w, testenv.StoredUser("ada"))
}

func TestPostsDeletedOrMadeMeanwhileLeaveNoPart(t *testing.T) {
	running := apptest.Embedded(t, app.Options{Gateway: true})
	ada := running.SignUp("ada")
	kept := ada.Publish("kept")
	doomed := ada.Upload(testenv.Picture(1), "image_binary_format", base64.StdEncoding.EncodeToString(testenv.Picture(2))).Post()

	var zipped bytes.Buffer
	testenv.Check(t, interfering{running, func(_ *blog.Post, file blog.FileID) error {
		if file.Position == 1 {
			ada.Do("DELETE", doomed.Path()).Want(204)
			ada.Publish("late")
		}
		return nil
	}}.export(t.Context(), &zipped))

	files := unzip(t, zipped.Bytes())
	if page := files["index.html"]; len(files) != 5 || strings.Count(page, "<article>") != 1 || !strings.Contains(page, kept.ID) {
		t.Errorf("want the account, the page, and one post with its picture and its original; got %d files and:\n%s", len(files), page)
	}
}

func TestAFailedExportIsNoZip(t *testing.T) {
	running := apptest.Embedded(t, app.Options{Gateway: true})
	ada := running.SignUp("ada")
	ada.Publish("unreadable")
	ada.Upload(testenv.Noise(1, 100, 100)).Post()

	var zipped bytes.Buffer
	outage := blog.Outage("the image store", errors.New("gone"))
	err := interfering{running, func(post *blog.Post, _ blog.FileID) error {
		if post.Caption == "unreadable" {
			return outage
		}
		return nil
	}}.export(t.Context(), &zipped)
	if _, zipErr := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len())); blog.CodeOf(err) != blog.Unavailable || zipped.Len() == 0 || zipErr == nil {
		t.Errorf("got %v after %d bytes, which open with %v", err, zipped.Len(), zipErr)
	}
}

// BenchmarkMemory reports the live heap that an export has added by its last picture.
func BenchmarkMemory(b *testing.B) {
	liveMiB := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	picture := testenv.Noise(1, 200, 170)
	for _, count := range []int{200, 2000} {
		running := apptest.Embedded(b, app.Options{Gateway: true})
		running.SignUp("ada")
		for range count {
			post, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "a caption", picture)
			testenv.Check(b, running.Posts.Insert(b.Context(), post, files))
		}
		b.Run(fmt.Sprint(count, "-posts-of-100KB"), func(b *testing.B) {
			for b.Loop() {
				before, read := liveMiB(), 0
				testenv.Check(b, interfering{running, func(*blog.Post, blog.FileID) error {
					if read++; read == count {
						b.ReportMetric(liveMiB()-before, "live-MiB")
					}
					return nil
				}}.export(b.Context(), io.Discard))
			}
		})
	}
}
