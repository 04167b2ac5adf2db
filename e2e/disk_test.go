package e2e_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// filesHold reports whether any file in a folder has a text in it.
func filesHold(t *testing.T, folder, text string) bool {
	entries, err := os.ReadDir(folder)
	testenv.Check(t, err)
	for _, entry := range entries {
		if data, _ := os.ReadFile(filepath.Join(folder, entry.Name())); bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestWhatIsDeletedLeavesTheEmbeddedStoresFilesWhileItRuns(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	server := testenv.Serve(t, "--data", data, "--trash-days", "0")
	ada, bob := server.SignUp("ada"), server.SignUp("bob")
	picture, kept := testenv.Noise(1, 100, 100), ada.Publish("kept-caption")
	post := ada.Upload(picture, "caption", "secret-caption #secrettag", "alt", "secret-alt").Post()
	edited, comment := ada.Publish("secret-draft"), bob.Comment(kept, "secret-comment")
	bob.Do("PATCH", "/users/bob", "bio", "secret-bio").Want(http.StatusOK)
	bob.Publish("secret-of-bob")
	var upload struct{ ID string }
	ada.SendFile("POST", "/api/v2/media?description=secret-description", "file", testenv.Picture(2)).Want(http.StatusOK).Decode(&upload)
	ada.Do("POST", "/api/v1/statuses", "media_ids[]", upload.ID).Want(http.StatusOK)
	fromApp := ada.Get("/users/ada/posts").Posts()[0]

	for _, step := range []struct {
		by           *testenv.Client
		method, path string
		secrets      []string
	}{
		{ada, "DELETE", post.Path(), []string{"secret-caption", "secrettag", "secret-alt", string(picture[9000:9032])}},
		{ada, "DELETE", fromApp.Path(), []string{"secret-description"}},
		{ada, "PATCH", edited.Path() + "?caption=final", []string{"secret-draft"}},
		{ada, "DELETE", kept.Path() + "/comments/" + comment, []string{"secret-comment"}},
		{bob, "DELETE", "/users/bob", []string{"secret-bio", "secret-of-bob"}},
	} {
		if !filesHold(t, data, step.secrets[0]) {
			t.Fatalf("%q was never in the files", step.secrets[0])
		}
		if answer := step.by.Do(step.method, step.path); answer.Status >= http.StatusBadRequest {
			t.Fatalf("%s %s: %s", step.method, step.path, answer.Body)
		}
		for _, secret := range step.secrets {
			testenv.Eventually(t, fmt.Sprintf("%q to go", secret), func() bool { return !filesHold(t, data, secret) })
		}
	}
}

// smallDisk is a server whose data is on a disk of its own.
type smallDisk struct {
	*testenv.Server
	t *testing.T
	// folder is the disk as the test reaches it.
	folder string
}

// serveOnSmallDisk mounts the disk in a namespace that only the server has, and starts it with a copy of a folder's data.
func serveOnSmallDisk(t *testing.T, data string) smallDisk {
	unshare, dir, address := testenv.Tool(t, "unshare"), t.TempDir(), testenv.FreeAddress(t)
	if err := exec.CommandContext(t.Context(), unshare, "-rm", "mount", "-t", "tmpfs", "none", dir).Run(); err != nil {
		t.Skipf("needs a mount namespace: %v", err)
	}
	process := testenv.NewProcess(t, address, unshare, "-rm", "sh", "-c",
		`mount -t tmpfs -o size=24m none "$1" && cp -r "$3/." "$1" && exec "$0" serve --data "$1" --listen "$2" --rate-limit off`,
		testenv.Binary(t), dir, address, data).Start()
	server := &testenv.Server{Process: process, Client: testenv.NewClient(t, "http://"+address)}
	return smallDisk{Server: server, t: t, folder: fmt.Sprintf("/proc/%d/root%s", process.PID(), dir)}
}

// fill takes all the room that is left, as another program might.
func (d smallDisk) fill() (filler string) {
	filler = filepath.Join(d.folder, "filler")
	if err := os.WriteFile(filler, make([]byte, 25<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("filling the disk: %v", err)
	}
	return filler
}

func (d smallDisk) waitForReadiness(status int) {
	testenv.Eventually(d.t, http.StatusText(status), func() bool { return d.Get("/readyz").Status == status })
}

func TestAFullDiskIsNotReady(t *testing.T) {
	t.Parallel()
	disk := serveOnSmallDisk(t, t.TempDir())
	disk.waitForReadiness(http.StatusOK)
	filler := disk.fill()
	disk.waitForReadiness(http.StatusServiceUnavailable)
	if !strings.Contains(disk.Log(), "no space left on device") {
		t.Errorf("the log does not give the cause:\n%s", disk.Log())
	}
	testenv.Check(t, os.Remove(filler))
	disk.waitForReadiness(http.StatusOK)
}

func TestAFullDiskRefusesPostsAndIsFreedByDeletingSome(t *testing.T) {
	t.Parallel()
	for name, data := range map[string]string{
		"a new store": t.TempDir(),
		// Its file never shrinks, so its room is in the pages that deleting frees.
		"an upgraded store": testenv.Path("internal", "compat", "testdata", "v2", "embedded"),
	} {
		t.Run(name, func(t *testing.T) {
			disk := serveOnSmallDisk(t, data)
			zoe, bob, picture := disk.SignUp("zoe"), disk.SignUp("bob"), testenv.Noise(0, 500, 500)
			bob.Like(zoe.Publish(""))
			bob.Upload(picture).Post()
			var posts []testenv.Post
			answer := zoe.Upload(picture)
			for ; answer.Status == http.StatusOK && len(posts) < 40; answer = zoe.Upload(picture) {
				posts = append(posts, answer.Post())
			}
			if said := answer.WantProblem(http.StatusServiceUnavailable, "unavailable"); !strings.Contains(said, "disk is full") || len(posts) < 6 {
				t.Errorf("after %d posts the refusal says %q", len(posts), said)
			}

			disk.fill()
			zoe = disk.SignIn("zoe")
			for _, path := range []string{"/app/notifications", "/api/v1/timelines/public", posts[0].Images[0].URL} {
				zoe.Get(path).Want(http.StatusOK)
			}
			zoe.Upload(picture).Want(http.StatusServiceUnavailable)
			for _, post := range posts[:5] {
				zoe.Do("POST", "/app/posts/zoe/"+post.ID+"/delete").Want(http.StatusSeeOther)
			}
			bob.Do("DELETE", "/users/bob").Want(http.StatusNoContent)

			zoe.Get(zoe.Upload(picture).Post().Images[0].URL).Want(http.StatusOK)
			disk.waitForReadiness(http.StatusOK)
		})
	}
}

func TestOnAFullDiskTheOldestTrashGivesWayToAPost(t *testing.T) {
	t.Parallel()
	disk := serveOnSmallDisk(t, t.TempDir())
	zoe, bob, picture := disk.SignUp("zoe"), disk.SignUp("bob"), append(testenv.Picture(0), testenv.Noise(0, 800, 800)...)
	for _, caption := range []string{"first", "second", "third", "fourth"} {
		zoe.Do("DELETE", zoe.Upload(picture, "caption", caption).Post().Path()).Want(http.StatusNoContent)
	}
	disk.fill()
	wantOriginal(t, bob, bob.Upload(picture).Post(), picture)
	if left := zoe.Get("/trash").Captions(); !strings.HasPrefix(left, "fourth") || strings.Contains(left, "first") {
		t.Errorf("the trash has %q", left)
	}
}
