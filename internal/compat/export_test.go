package compat

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// An export is imported through the photo pipeline, so its sample has real pictures and a site of its own.

func writeExport(t *testing.T, dir string) {
	running := apptest.Embedded(t, app.Options{Gateway: true})
	ada := running.SignUp("ada")
	for _, login := range []string{"мария", "sam"} {
		running.SignUp(login)
	}
	ada.Subscribe("мария")
	ada.Do("PUT", "/blocks/sam").Want(http.StatusNoContent)
	contentType, form := testenv.MultipartForm(t, [][]byte{testenv.Noise(1, 4, 3), testenv.Noise(2, 5, 3)}, "caption", "Two at dawn 🌅", "alt", "A harbour")
	post := ada.Send("POST", "/post", contentType, form).Post()
	ada.Upload(testenv.Picture(1), "caption", "Held", "visibility", "followers", "sensitive", "true", "warning", "Spiders").Want(http.StatusOK)
	ada.Like(post)
	running.With("X-Forwarded-User", "мария").Comment(post, "Красиво")
	ada.SetAvatar(testenv.Picture(0))
	testenv.Check(t, os.WriteFile(filepath.Join(dir, "export.zip"), ada.Get("/export").Want(http.StatusOK).Body, 0o600))
}

func openExport(t *testing.T, dir string) {
	flags := []string{"--data", t.TempDir(), "--auth", "gateway"}
	running := testenv.Serve(t, flags...)
	ada := running.SignUp("ada")
	for _, login := range []string{"мария", "sam"} {
		running.SignUp(login)
	}
	file, err := filepath.Abs(filepath.Join(dir, "export.zip"))
	testenv.Check(t, err)
	testenv.Run(t, "import", flags[0], flags[1], "--login", "ada", file)
	posts := running.Get("/users/ada/posts").Posts()
	if len(posts) != 1 || len(posts[0].Images) != 2 {
		t.Fatalf("got %+v, want one post of two pictures", posts)
	}
	first, second := posts[0].Images[0], posts[0].Images[1]
	wantEqual(t, "the post", []any{posts[0].Caption, first.Alt, first.Width, second.Width}, []any{"Two at dawn 🌅", "A harbour", 4, 5})
	wantEqual(t, "subscriptions", ada.Get("/users/ada/subscriptions").Logins(), "мария")
	if versionOf(dir) >= 2 {
		wantEqual(t, "blocks", ada.Get("/blocks").Logins(), "sam")
	}
	if versionOf(dir) >= 3 {
		newest := ada.Get("/users/ada/posts").Posts()[0]
		wantEqual(t, "the covered post", []any{newest.Visibility, newest.Sensitive, newest.Warning}, []any{"followers", true, "Spiders"})
	}
}
