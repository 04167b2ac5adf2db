package e2e_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var release = flag.String("release", "", "the last release's binary, for the upgrade tests")

// oldServer starts the last release.
func oldServer(t *testing.T, flags ...string) *testenv.Server {
	address := testenv.FreeAddress(t)
	process := testenv.NewProcess(t, address, append([]string{*release, "serve", "--listen", address}, flags...)...)
	return &testenv.Server{Process: process.Start(), Client: testenv.NewClient(t, "http://"+address)}
}

func runOld(t *testing.T, args ...string) {
	t.Helper()
	if *release == "" {
		t.Skip("needs the last release's binary, which make test-upgrade provides")
	}
	if output, err := exec.CommandContext(t.Context(), *release, args...).CombinedOutput(); err != nil {
		t.Fatalf("the last release's %s: %v\n%s", args[0], err, output)
	}
}

// seedOldSite returns a reader, whose token must last, and the one post in his feed.
func seedOldSite(site *testenv.Client) (reader *testenv.Client, post testenv.Post) {
	author, reader := site.SignUp("Straße"), site.SignUp("bob")
	reader.Subscribe("straße")
	author.Do("DELETE", author.Publish("regretted").Path()).Want(http.StatusNoContent)
	return reader, author.Publish("at the #harbour")
}

func wantOldSite(t *testing.T, reader *testenv.Client, post testenv.Post) {
	t.Helper()
	for _, path := range []string{"/feed", "/users/STRASSE/posts", "/tags/Harbour"} {
		if posts := reader.Get(path).Posts(); len(posts) != 1 || posts[0].Caption != post.Caption || !posts[0].PostedAt.Equal(post.PostedAt) {
			t.Fatalf("%s has %+v", path, posts)
		} else if !bytes.Equal(reader.Get(posts[0].Images[0].URL).Body, testenv.Picture(0)) {
			t.Errorf("the picture in %s has changed", path)
		}
	}
	var found struct {
		Users []struct{ Login string }
		Tags  []string
	}
	for q, want := range map[string]string{"STRASS": "{[{straße}] []}", "harb": "{[] [harbour]}"} {
		if reader.Get("/search?q=" + q).Decode(&found); fmt.Sprint(found) != want {
			t.Errorf("a search for %s finds %v", q, found)
		}
	}
	var numbers struct{ Posts, Followers int }
	if reader.Get("/users/straße").Decode(&numbers); numbers.Posts != 1 || numbers.Followers != 1 {
		t.Errorf("the profile has %+v", numbers)
	}
}

func TestUpgradeOpensTheEmbeddedStoreABackupAndAnExport(t *testing.T) {
	data, files := t.TempDir(), t.TempDir()
	runOld(t, "migrate", "--data", data)
	old := oldServer(t, "--data", data)
	reader, post := seedOldSite(old.Client)
	backup, export := filepath.Join(files, "site.backup"), filepath.Join(files, "export.zip")
	testenv.Check(t, os.WriteFile(export, old.SignIn("straße").Get("/export").Want(http.StatusOK).Body, 0o600))
	runOld(t, "backup", backup, "--data", data)
	wantRefused(t, "migrate", "--data", data)
	wantRefused(t, "user", "admin", "bob", "--data", data)
	wantOldSite(t, reader, post)
	testenv.Check(t, old.Stop())

	upgraded := testenv.Serve(t, "--data", data)
	wantOldSite(t, reader.At(upgraded.URL), post)
	upgraded.SignIn("STRASSE")
	testenv.Check(t, upgraded.Stop())
	wantOldRefuses(t, []string{"--data", data})

	data = t.TempDir()
	testenv.Run(t, "restore", backup, "--data", data)
	wantOldSite(t, testenv.Serve(t, "--data", data).SignIn("bob"), post)

	data = t.TempDir()
	fresh := testenv.Serve(t, "--data", data)
	fresh.SignUp("straße")
	reader = fresh.SignUp("bob")
	reader.Subscribe("straße")
	testenv.Run(t, "import", export, "--login", "straße", "--data", data)
	wantOldSite(t, reader, post)
}

// wantRefused runs a command that must not upgrade a site while the last release serves it.
func wantRefused(t *testing.T, args ...string) {
	t.Helper()
	wantFailure(t, "stop", args...)
}

func TestUpgradeOfCassandraWaitsUntilTheLastReleaseHasStopped(t *testing.T) {
	runOld(t, "version")
	for name, extra := range map[string][]string{"alone": nil, "with Redis": {"--redis", testenv.StartRedis(t).URL}} {
		t.Run(name, func(t *testing.T) {
			store := testenv.CassandraFlags(testenv.UnusedKeyspace(t))
			migrate := append([]string{"migrate"}, store...)
			testenv.ChangeSchema(t, func() { runOld(t, migrate...) })
			old := oldServer(t, append(store, extra...)...)
			reader, post := seedOldSite(old.Client)
			wantRefused(t, migrate...)
			wantOldSite(t, reader, post)

			testenv.Check(t, old.Stop())
			testenv.ChangeSchema(t, func() { testenv.Run(t, migrate...) })
			wantOldSite(t, reader.At(testenv.Serve(t, append(store, extra...)...).URL), post)
			wantOldRefuses(t, store)
		})
	}
}

// wantOldRefuses checks that the last release, which would show every post to everyone, no longer serves a site.
func wantOldRefuses(t *testing.T, store []string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, *release, append([]string{"serve", "--listen", testenv.FreeAddress(t)}, store...)...).CombinedOutput()
	if err == nil || ctx.Err() != nil {
		t.Errorf("the last release served the upgraded site: %v\n%s", err, output)
	}
}

func TestUpgradeGivesOlderPhotosTheirSizesAndKeepsAWaitingUpload(t *testing.T) {
	runOld(t, "version")
	photo := testenv.Photo(t, 1, 4000, 3000, "-Model=Box")
	for name, store := range map[string][]string{"sqlite": {"--data", t.TempDir()}, "cassandra": testenv.CassandraFlags(testenv.UnusedKeyspace(t))} {
		t.Run(name, func(t *testing.T) {
			migrate := append([]string{"migrate"}, store...)
			testenv.ChangeSchema(t, func() { runOld(t, migrate...) })
			old := oldServer(t, append(store, "--originals", t.TempDir())...)
			ada := old.SignUp("ada")
			post := ada.Upload(photo).Post()
			full := ada.Get(post.Images[0].URL).Body
			var waiting struct{ ID string }
			ada.SendFile("POST", "/api/v2/media", "file", testenv.Picture(1)).Want(http.StatusOK).Decode(&waiting)
			testenv.Check(t, old.Stop())
			testenv.ChangeSchema(t, func() { testenv.Run(t, migrate...) })

			ada = ada.At(testenv.Serve(t, store...).URL)
			testenv.Eventually(t, "the post to be described", func() bool {
				post = ada.Get(post.Path()).Post()
				return len(post.Images[0].Sizes) == 4 && post.Images[0].Details["camera"] == "Box"
			})
			for _, size := range post.Images[0].Sizes {
				ada.Get(size.URL).Want(http.StatusOK)
			}
			end := ada.With("Range", fmt.Sprintf("bytes=%d-", len(full)-9)).Get(post.Images[0].URL).Want(http.StatusPartialContent).Body
			if !bytes.Equal(end, full[len(full)-9:]) || !bytes.Equal(ada.Get(originalOf(post)).Body, photo) {
				t.Error("the picture or its original has changed")
			}
			ada.Do("POST", "/api/v1/statuses", "media_ids[]", waiting.ID).Want(http.StatusOK)
			wantPicture(t, ada, ada.Get("/users/ada/posts").Posts()[0], testenv.Picture(1))
			testenv.Run(t, append([]string{"verify"}, store...)...)
		})
	}
}
