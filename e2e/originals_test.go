package e2e_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

const homeAddress = "51.5N 0.1W"

// located is a picture that holds something which must not be published.
func located(seed int) []byte { return append(testenv.Picture(seed), homeAddress...) }

func originalOf(post testenv.Post) string { return post.Images[0].URL + "/original" }

func wantOriginal(t *testing.T, client *testenv.Client, post testenv.Post, want []byte) {
	t.Helper()
	got := client.Get(originalOf(post)).Want(http.StatusOK)
	if !bytes.Equal(got.Body, want) || got.Header.Get("Content-Type") != "image/png" {
		t.Errorf("the original is %d bytes of %s, want the %d that were sent", len(got.Body), got.Header.Get("Content-Type"), len(want))
	}
	wantText(t, got.Header.Get("Cache-Control")+got.Header.Get("Content-Disposition"), "private", "attachment", ".png")
}

func wantFileCount(t *testing.T, folder string, want int) {
	t.Helper()
	if files := mediaFiles(t, folder); len(files) != want {
		t.Errorf("there are %q, want %d files", files, want)
	}
}

func TestOriginalsAreForTheirAuthorAloneAndGoWithThePost(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		folder := t.TempDir()
		server := testenv.Serve(t, append(flags, "--originals", folder)...)
		ada, bob, boss := server.SignUp("ada"), server.SignUp("bob"), server.SignUp("boss")
		testenv.Run(t, append([]string{"user", "admin", "boss"}, flags...)...)
		bob.Subscribe("ada")
		first, second := ada.Upload(located(1)).Post(), ada.Upload(located(2)).Post()
		wantOriginal(t, ada, first, located(1))
		if bytes.Contains(server.Get(first.Images[0].URL).Want(http.StatusOK).Body, []byte(homeAddress)) {
			t.Error("the published picture holds the location")
		}
		for _, other := range []*testenv.Client{server.Client, bob, boss} {
			other.Get(originalOf(first)).WantProblem(http.StatusNotFound, "not_found")
		}
		var signed testenv.Post
		bob.Get(first.Path() + "?images=signed").Want(http.StatusOK).Decode(&signed)
		server.Get(originalOf(first) + signed.Images[0].URL[len(first.Images[0].URL):]).Want(http.StatusNotFound)
		ada.Get("/images/ada/" + first.ID + "/1/original").Want(http.StatusNotFound)

		// With off no more are kept, and those that were are still served and deleted.
		testenv.Check(t, server.Stop())
		ada = ada.At(testenv.Serve(t, append(flags, "--originals", "off", "--trash-days", "0")...).URL)
		ada.Get(originalOf(ada.Upload(located(3)).Post())).Want(http.StatusNotFound)
		wantOriginal(t, ada, second, located(2))
		ada.Do(http.MethodDelete, first.Path()).Want(http.StatusNoContent)
		ada.Get(originalOf(first)).Want(http.StatusNotFound)
		wantFileCount(t, folder, 1)
		ada.Do(http.MethodDelete, "/users/ada").Want(http.StatusNoContent)
		wantFileCount(t, folder, 0)
	})
}

func TestOriginalsCountInTheQuota(t *testing.T) {
	folder := t.TempDir()
	ada := testenv.Serve(t, "--originals", folder, "--quota", "1MiB").SignUp("ada")
	padded := append(testenv.Picture(1), make([]byte, 600<<10)...)
	ada.Upload(padded).Want(http.StatusOK)
	var usage struct{ Bytes int }
	if ada.Get("/users/ada/usage").Decode(&usage); usage.Bytes <= len(padded) {
		t.Errorf("%d bytes are counted, and the original alone has %d", usage.Bytes, len(padded))
	}
	ada.Upload(padded).WantProblem(http.StatusRequestEntityTooLarge, "quota_exceeded")
	wantFileCount(t, folder, 1)
}

func TestOriginalsAreInExportsAndBackups(t *testing.T) {
	data, folder, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "site.backup")
	ada := testenv.Serve(t, "--data", data, "--originals", folder).SignUp("ada")
	post := ada.Upload(located(1)).Post()
	export := func() *zip.Reader {
		body := ada.Get("/export").Want(http.StatusOK).Body
		archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
		testenv.Check(t, err)
		return archive
	}
	read := func(archive *zip.Reader, pattern string) (contents string) {
		names, _ := fs.Glob(archive, pattern)
		for _, name := range names {
			content, err := fs.ReadFile(archive, name)
			testenv.Check(t, err)
			contents += string(content)
		}
		return contents
	}
	whole := export()
	wantText(t, read(whole, "posts/*.json"), `"original": "pictures/originals/`)
	if read(whole, "pictures/originals/*.png") != string(located(1)) {
		t.Error("the export lacks the original")
	}

	testenv.Run(t, "backup", file, "--data", data)
	restored := []string{"--data", t.TempDir()}
	testenv.Run(t, append([]string{"restore", file}, restored...)...)
	wantOriginal(t, testenv.Serve(t, restored...).SignIn("ada"), post, located(1))

	// One that is lost is named, and a restore brings it back.
	testenv.Check(t, os.Remove(mediaFiles(t, folder)[0]))
	partial := export()
	wantText(t, read(partial, "MISSING.txt"), "The original of picture 1 of post "+post.ID)
	if read(partial, "pictures/*.png") == "" {
		t.Error("the export lacks the picture too")
	}
	wantFailure(t, post.ID, "backup", file, "--data", data)
	testenv.Run(t, "restore", file+".older", "--data", data)
	wantOriginal(t, ada, post, located(1))
}

func TestSweepFreesOnlyOriginalsThatNoPostOwns(t *testing.T) {
	for name, sharedWith := range map[string]string{"in a folder of their own": "--media-fallback", "beside the pictures": "--media"} {
		t.Run(name, func(t *testing.T) {
			data, folder := []string{"--data", t.TempDir()}, t.TempDir()
			ada := testenv.Serve(t, append(data, "--originals", folder, sharedWith, folder)...).SignUp("ada")
			post := ada.Upload(located(1)).Post()
			owned := mediaFiles(t, folder)
			testenv.Check(t, os.WriteFile(filepath.Join(filepath.Dir(owned[0]), post.ID+"-1-original"), located(2), 0o600))
			for _, file := range mediaFiles(t, folder) {
				testenv.Check(t, os.Chtimes(file, time.Time{}, time.Now().Add(-25*time.Hour)))
			}
			wantText(t, testenv.Run(t, append([]string{"sweep"}, data...)...), fmt.Sprintf("Unowned objects in file://%s: 1 (", folder))
			if left := mediaFiles(t, folder); !slices.Equal(left, owned) {
				t.Errorf("sweep left %q, want %q", left, owned)
			}
		})
	}
}

func TestAPostIsNotMadeWithoutItsOriginal(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "originals")
	ada := testenv.Serve(t, "--originals", folder).SignUp("ada")
	testenv.Check(t, os.RemoveAll(folder))
	testenv.Check(t, os.WriteFile(folder, nil, 0o600))
	ada.Upload(located(1)).WantProblem(http.StatusServiceUnavailable, "unavailable")
	if posts := ada.Get("/users/ada/posts").Posts(); len(posts) > 0 {
		t.Errorf("there is a post: %+v", posts)
	}
	wantFailure(t, "--originals: cannot write to", "serve", "--listen", testenv.FreeAddress(t), "--originals", folder)
	wantFailure(t, "or say off", "serve", "--originals", "no")
}
