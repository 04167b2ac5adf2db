package e2e_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestByDefaultAnOriginalOutlastsEveryFrontAnExportAndARestore(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		server := testenv.Serve(t, flags...)
		ada, bob := server.SignUp("ada"), server.SignUp("bob")
		var fromApp struct{ ID string }
		ada.SendFile("POST", "/api/v2/media", "file", located(2)).Want(http.StatusOK).Decode(&fromApp)
		ada.Upload(located(1)).Want(http.StatusOK)
		var status, redraft struct {
			ID    string
			Media []struct{ ID string } `json:"media_attachments"`
		}
		ada.Do("POST", "/api/v1/statuses", "media_ids[]", fromApp.ID).Want(http.StatusOK).Decode(&status)
		ada.Do("DELETE", "/api/v1/statuses/"+status.ID).Want(http.StatusOK).Decode(&redraft)
		ada.Do("DELETE", "/trash").Want(http.StatusNoContent)
		ada.Do("POST", "/api/v1/statuses", "media_ids[]", redraft.Media[0].ID).Want(http.StatusOK)
		ada.SendFile("POST", "/app/new", "image_binary_format", located(3)).Want(http.StatusSeeOther)
		wantOriginals := func(ada *testenv.Client) {
			t.Helper()
			posts := ada.Get("/users/ada/posts").Posts()
			if len(posts) != 3 {
				t.Fatalf("ada has %d posts", len(posts))
			}
			for i, post := range posts {
				wantOriginal(t, ada, post, located(3-i))
			}
		}
		wantOriginals(ada)
		bob.Get(originalOf(ada.Get("/users/ada/posts").Posts()[0])).Want(http.StatusNotFound)

		backup, export := filepath.Join(t.TempDir(), "site.backup"), filepath.Join(t.TempDir(), "export.zip")
		testenv.Check(t, os.WriteFile(export, ada.Get("/export").Want(http.StatusOK).Body, 0o600))
		testenv.Run(t, append([]string{"backup", backup}, flags...)...)
		restored, imported := t.TempDir(), t.TempDir()
		testenv.Run(t, "restore", backup, "--data", restored)
		// Nothing in the data folder says where that is.
		moved := filepath.Join(t.TempDir(), "moved")
		testenv.Check(t, os.Rename(restored, moved))
		wantOriginals(testenv.Serve(t, "--data", moved).SignIn("ada"))
		elsewhere := testenv.Serve(t, "--data", imported).SignUp("ada")
		testenv.Run(t, "import", "--data", imported, "--login", "ada", export)
		wantOriginals(elsewhere)
	})
}

func TestAnUploadThatIsServedUnchangedIsStoredOnce(t *testing.T) {
	folder, picture := t.TempDir(), testenv.Noise(1, 700, 480)
	ada := testenv.Serve(t, "--media", folder).SignUp("ada")
	wantOriginal(t, ada, ada.Upload(picture).Post(), picture)
	wantFileCount(t, folder, 2)
}

func TestOriginalsUseTheFallback(t *testing.T) {
	folder, fallback := filepath.Join(t.TempDir(), "originals"), t.TempDir()
	ada := testenv.Serve(t, "--originals", folder, "--media-fallback", fallback).SignUp("ada")
	testenv.Check(t, os.RemoveAll(folder))
	testenv.Check(t, os.WriteFile(folder, nil, 0o600))
	wantOriginal(t, ada, ada.Upload(located(1)).Post(), located(1))
	wantFileCount(t, fallback, 1)
}

func TestImportingAFileAgainGivesItsPostTheOriginal(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		file := filepath.Join(t.TempDir(), "a.png")
		testenv.Check(t, os.WriteFile(file, located(1), 0o600))
		ada := testenv.Serve(t, flags...).SignUp("ada")
		importing := append([]string{"import", "--login", "ada", file}, flags...)
		testenv.Run(t, append(importing, "--originals", "off")...)
		post := ada.Get("/users/ada/posts").Posts()[0]
		ada.Get(originalOf(post)).Want(http.StatusNotFound)
		wantText(t, testenv.Run(t, importing...), "0 posted, 1 skipped, 0 failed, 1 given their originals.")
		wantOriginal(t, ada, post, located(1))
		wantText(t, testenv.Run(t, importing...), "0 posted, 1 skipped, 0 failed.")
	})
}

// bytesRead is what a process has read from files and sockets.
func bytesRead(t *testing.T, pid int) (read int) {
	_, err := fmt.Sscanf(string(testenv.ReadFile(t, fmt.Sprintf("/proc/%d/io", pid))), "rchar: %d", &read)
	testenv.Check(t, err)
	return read
}

func TestARangeReadsLittleMoreThanItSends(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		server := testenv.Serve(t, flags...)
		ada := server.SignUp("ada")
		// On Cassandra the first shares its post's write, and the second goes ahead of it.
		for _, side := range []int{1500, 2400} {
			file := append(testenv.Picture(1), testenv.Noise(1, side, side)...)
			post := ada.Upload(file).Post()
			for _, length := range []int{1000, 2 << 20} {
				const from = 3_000_000
				before := bytesRead(t, server.PID())
				got := ada.With("Range", fmt.Sprintf("bytes=%d-%d", from, from+length-1)).Get(originalOf(post)).Want(http.StatusPartialContent)
				if read := bytesRead(t, server.PID()) - before; !bytes.Equal(got.Body, file[from:from+length]) || read > length*5/4+400<<10 {
					t.Errorf("to send %d of %d bytes, it read %d", len(got.Body), len(file), read)
				}
			}
		}
	})
}

// flipBit spoils the one copy of some bytes in a file.
func flipBit(t *testing.T, path string, within []byte) {
	t.Helper()
	content := testenv.ReadFile(t, path)
	content[bytes.Index(content, within)+len(within)/2] ^= 4
	testenv.Check(t, os.WriteFile(path, content, 0o600))
}

// wantNamed runs a command that must exit with 1, and name the hurt among all the posts.
func wantNamed(t *testing.T, all, hurt []testenv.Post, args ...string) {
	t.Helper()
	command := testenv.Command(t, args...)
	output, _ := command.CombinedOutput()
	for _, post := range all {
		isHurt := slices.ContainsFunc(hurt, func(other testenv.Post) bool { return other.ID == post.ID })
		if command.ProcessState.ExitCode() != 1 || strings.Contains(string(output), post.ID) != isHurt {
			t.Fatalf("%s exited with %d; of %q, which is hurt: %t, it said:\n%s", args[0], command.ProcessState.ExitCode(), post.Caption, isHurt, output)
		}
	}
}

func TestFlippedBitsAreNamedAndTheRestIsWhole(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		folder, good, late := t.TempDir(), filepath.Join(t.TempDir(), "good.backup"), filepath.Join(t.TempDir(), "late.backup")
		flags = append(flags, "--media", folder)
		with := func(args ...string) []string { return append(args, flags...) }
		ada := testenv.Serve(t, flags...).SignUp("ada")
		testenv.Run(t, with("user", "admin", "ada")...)
		var posts []testenv.Post
		for seed := range 5 {
			posts = append(posts, ada.Upload(located(seed), "caption", fmt.Sprint("post-", seed)).Post())
		}
		wantText(t, string(ada.Get("/app/admin").Body), "No whole backup has been made")
		testenv.Run(t, with("verify")...)
		testenv.Run(t, with("backup", good)...)

		for _, path := range mediaFiles(t, folder) {
			switch content := testenv.ReadFile(t, path); {
			case bytes.Equal(content, located(1)):
				flipBit(t, path, content)
			case bytes.Equal(content, testenv.Picture(3)) && strings.HasSuffix(path, "-full"):
				testenv.Check(t, os.Remove(path))
			}
		}
		hurt := []testenv.Post{posts[1], posts[3]}
		wantNamed(t, posts, hurt, with("verify")...)
		wantText(t, string(ada.Get("/app/admin").Body), "Last whole backup", posts[1].ID, posts[3].ID)
		wantNamed(t, posts, hurt, with("backup", late)...)
		fromLate := t.TempDir()
		wantNamed(t, posts, hurt, "restore", late, "--data", fromLate)
		wantPicture(t, testenv.Serve(t, "--data", fromLate).Client, posts[3], testenv.Picture(3))

		testenv.Run(t, with("restore", good)...)
		testenv.Run(t, with("verify")...)
		wantOriginal(t, ada, posts[1], located(1))
		if page := ada.Get("/app/admin").Body; bytes.Contains(page, []byte(posts[1].ID)) {
			t.Error("the admin's page still names a post that is mended")
		}

		// The first copy of a post's picture is its full size.
		flipBit(t, good, testenv.Picture(0))
		flipBit(t, good, located(2))
		flipBit(t, good, []byte("post-4"))
		flipBit(t, good, []byte(`"password_hash"`))
		salvaged := t.TempDir()
		wantFailure(t, "--salvage", "restore", good, "--data", salvaged)
		wantNamed(t, posts, []testenv.Post{posts[0], posts[2]}, "restore", "--salvage", good, "--data", salvaged)
		testenv.Run(t, "verify", "--data", salvaged)
		ada = testenv.Serve(t, "--data", salvaged).SignIn("ada")
		wantText(t, ada.Get("/users/ada/posts").Captions(), "post-4 post-3 post-2 post-1 post-0")
		for seed, post := range posts {
			if wantPicture(t, ada, post, testenv.Picture(seed)); seed != 2 {
				wantOriginal(t, ada, post, located(seed))
			}
		}
	})
}

func folderBytes(t *testing.T, folder string) (total int64) {
	testenv.Check(t, filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		total += info.Size()
		return nil
	}))
	return total
}

func TestTheGuidesNightlyBackupStoresEachPictureOnce(t *testing.T) {
	testenv.Tool(t, "restic")
	data, repository, programs := t.TempDir(), t.TempDir(), t.TempDir()
	_, script, _ := strings.Cut(string(testenv.ReadFile(t, testenv.Path("docs", "small-server.md"))), "/etc/cron.daily/img2web <<'END'\n")
	script, _, _ = strings.Cut(script, "\nEND\n")
	script = strings.NewReplacer("/var/backups/img2web", repository, "/etc/img2web/backup-key", filepath.Join(programs, "key"),
		"/usr/sbin/runuser -u img2web -- /usr/local/bin/img2web", testenv.Binary(t), "/var/lib/img2web/data", data).Replace(script)
	testenv.Check(t, os.WriteFile(filepath.Join(programs, "key"), []byte("a key"), 0o600))
	shell := func(script string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), "bash", "-c", script)
		command.Env = append(os.Environ(), "RESTIC_PASSWORD=a key", "RESTIC_REPOSITORY="+repository, "RESTIC_CACHE_DIR="+programs)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	ada := testenv.Serve(t, "--data", data).SignUp("ada")
	var posts []testenv.Post
	for seed := range 16 {
		posts = append(posts, ada.Upload(append(testenv.Picture(seed), testenv.Noise(seed, 1000, 1000)...)).Post())
	}
	shell("restic init")
	shell(script)
	first := folderBytes(t, repository)
	ada.Do("DELETE", posts[0].Path()+"?forever=true").Want(http.StatusNoContent)
	ada.Publish("the next day")
	shell(script)
	// restic cuts its pieces, of up to 8 MiB, differently in each repository.
	if added := folderBytes(t, repository) - first; added > first/2 {
		t.Errorf("the first backup took %d bytes, and the second %d more", first, added)
	}
	restored := t.TempDir()
	shell(fmt.Sprintf("set -o pipefail; restic dump latest site.backup | %s restore - --data %s", testenv.Binary(t), restored))
	wantPicture(t, testenv.Serve(t, "--data", restored).Client, posts[1], testenv.Picture(1))
}

func TestASizeIsKeptAndMadeAgainIfItIsDamaged(t *testing.T) {
	folder := t.TempDir()
	ada := testenv.Serve(t, "--media", folder, "--image-cache-size", "0", "--trash-days", "0").SignUp("ada")
	post := ada.Upload(testenv.Photo(t, 1, 3000, 2000)).Post()
	fileOf := func(rendition string) string {
		files := mediaFiles(t, folder)
		return files[slices.IndexFunc(files, func(path string) bool { return strings.HasSuffix(path, rendition) })]
	}
	medium := ada.Get(post.Images[0].URL + "/medium").Want(http.StatusOK).Body
	flipBit(t, fileOf("medium"), medium)
	if again := ada.Get(post.Images[0].URL + "/medium").Body; !bytes.Equal(again, medium) || !bytes.HasSuffix(testenv.ReadFile(t, fileOf("medium")), medium) {
		t.Error("a damaged size was served, or left as it was")
	}

	flipBit(t, fileOf("original"), testenv.ReadFile(t, fileOf("original")))
	wantText(t, ada.Get(post.Images[0].URL+"/large").Want(http.StatusTemporaryRedirect).Header.Get("Location"), post.Images[0].URL)
	ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
	wantFileCount(t, folder, 0)
}
