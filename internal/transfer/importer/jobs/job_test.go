package jobs_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// No archive is known to cause a panic, so these cause one in each goroutine that reads an archive.
type (
	panickingListing struct{ store.Store }
	panickingWorker  struct{ *post.Service }
	panickingUpload  struct{}
)

func (panickingListing) Posts(context.Context, blog.Login, blog.Span) ([]blog.Post, error) {
	panic("a secret")
}

func (panickingWorker) Prepare(context.Context, blog.Login, post.Draft) (*post.Prepared, error) {
	panic("a secret")
}

func (panickingUpload) Read([]byte) (int, error) { panic("a secret") }

func onePicture(t *testing.T) io.Reader {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	entry, err := archive.Create("a.png")
	testenv.Check(t, err)
	_, err = entry.Write(testenv.Picture(1))
	testenv.Check(t, errors.Join(err, archive.Close()))
	return &packed
}

// failureOf sends an archive, and returns what its sender is told.
func failureOf(t *testing.T, imports *jobs.Service, archive io.Reader) string {
	status, err := imports.Start(t.Context(), "ada", jobs.Request{
		Uploads:    func(yield func(jobs.Upload, error) bool) { yield(jobs.Upload{Name: "a.zip", Data: archive}, nil) },
		Visibility: func() (blog.Visibility, error) { return blog.Public, nil },
	})
	if err != nil {
		return blog.MessageOf(err)
	}
	testenv.Eventually(t, "the import's end", func() bool {
		status, err = imports.Status(t.Context(), "ada")
		testenv.Check(t, err)
		return status.State != jobs.Running
	})
	return status.Error
}

func TestAPanicFailsOnlyItsImport(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*apptest.Site, *importer.Config)
		upload func(*testing.T) io.Reader
		want   string
	}{
		"listing": {func(s *apptest.Site, c *importer.Config) { c.Store = panickingListing{s.Store} }, onePicture, "reading the sources"},
		"worker":  {func(s *apptest.Site, c *importer.Config) { c.Posts = panickingWorker{s.Posts} }, onePicture, "reading a.zip/a.png"},
		"upload":  {func(*apptest.Site, *importer.Config) {}, func(*testing.T) io.Reader { return panickingUpload{} }, "reading the upload"},
	} {
		t.Run(name, func(t *testing.T) {
			site := apptest.Embedded(t, app.Options{Gateway: true})
			site.SignUp("ada")
			var log bytes.Buffer
			config := jobs.Config{
				Store: site.Store, Importer: site.Importer(), Limit: 1 << 20, Folder: t.TempDir(), Now: time.Now,
				Log: slog.New(slog.NewTextHandler(&log, nil)),
			}
			test.change(site, &config.Importer)
			imports := jobs.New(config)
			// The second would be refused if the first were still held.
			for range 2 {
				if got := failureOf(t, imports, test.upload(t)); !strings.Contains(got, test.want) || strings.Contains(got, "secret") {
					t.Errorf("got %q, want %q in it", got, test.want)
				}
			}
			imports.Close()
			if name != "upload" && !strings.Contains(log.String(), "job_test.go") {
				t.Errorf("no stack in the log: %s", &log)
			}
		})
	}
}

// slowListing holds an import before it has listed anything, until it is stopped.
type slowListing struct{ store.Store }

func (slowListing) Posts(ctx context.Context, _ blog.Login, _ blog.Span) ([]blog.Post, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestAnImportIsUploadingOnlyUntilItsArchiveHasArrived(t *testing.T) {
	site := apptest.Embedded(t, app.Options{Gateway: true})
	site.SignUp("ada")
	config := jobs.Config{Store: site.Store, Importer: site.Importer(), Limit: 1 << 20, Folder: t.TempDir(), Now: time.Now, Log: slog.New(slog.DiscardHandler)}
	config.Importer.Store = slowListing{site.Store}
	imports := jobs.New(config)
	defer imports.Close()
	isRunning := func(uploading bool) bool {
		status, err := imports.Status(t.Context(), "ada")
		testenv.Check(t, err)
		return status.State == jobs.Running && status.Uploading == uploading
	}
	_, err := imports.Start(t.Context(), "ada", jobs.Request{
		Uploads: func(yield func(jobs.Upload, error) bool) {
			if !isRunning(true) {
				t.Error("the status does not tell of the upload")
			}
			yield(jobs.Upload{Name: "a.zip", Data: onePicture(t)}, nil)
		},
		Visibility: func() (blog.Visibility, error) { return blog.Public, nil },
	})
	testenv.Check(t, err)
	testenv.Eventually(t, "the upload's end to be stored", func() bool { return isRunning(false) })
}
