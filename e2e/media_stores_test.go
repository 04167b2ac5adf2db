package e2e_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/testenv"
)

// mediaFiles lists the posts' files in a media folder.
func mediaFiles(t testing.TB, folder string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(folder, "*", "*", "*"))
	testenv.Check(t, err)
	return files
}

// wantPicture checks that a post's image and thumbnail are served.
func wantPicture(t testing.TB, client *testenv.Client, post testenv.Post, want []byte) {
	t.Helper()
	if got := client.Get(post.Images[0].URL).Want(http.StatusOK).Body; !bytes.Equal(got, want) {
		t.Errorf("%s has other bytes than were posted", post.Images[0].URL)
	}
	client.Get(post.Images[0].ThumbnailURL).Want(http.StatusOK)
}

func TestMediaOldPostsOutliveTheFlagAndTheWorkingDirectory(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		var posts []testenv.Post
		// Each server runs in a folder of its own, so the two relative URLs are two stores.
		for i, media := range []string{"db", "file://./media", "file://./media", "db"} {
			server := testenv.Serve(t, append([]string{"--auth", "gateway", "--media", media}, flags...)...)
			ada := server.SignIn("ada")
			posts = append(posts, ada.Upload(testenv.Picture(i)).Post())
			for seed, post := range posts {
				wantPicture(t, ada, post, testenv.Picture(seed))
			}
			testenv.Check(t, server.Stop())
		}
	})
}

func TestMediaDeletionFreesTheBytes(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		folder := t.TempDir()
		ada := testenv.Serve(t, append(flags, "--media", "file://"+folder)...).SignUp("ada")
		first, second := ada.Publish("first"), ada.Publish("second")
		for _, step := range []struct {
			path  string
			files int
		}{{first.Path(), 4}, {"/trash/" + first.ID, 2}, {second.Path(), 2}, {"/users/ada", 0}} {
			ada.Do(http.MethodDelete, step.path).Want(http.StatusNoContent)
			if left := mediaFiles(t, folder); len(left) != step.files {
				t.Errorf("after deleting %s there are %q, want %d files", step.path, left, step.files)
			}
		}
	})
}

func TestMediaPostingOutlastsTheBucket(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *testenv.Bucket{"s3": testenv.StartS3, "gs": testenv.StartGCS} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bucket, folder := start(t), t.TempDir()
			server := testenv.NewServer(t, "--media", bucket.Under("site"), "--media-fallback", "file://"+folder, "--rate-limit", "off")
			server.Env = bucket.Environ
			server.Start()
			ada := server.SignUp("ada")
			probe := 1000
			goesToBucket := func() bool {
				probe++
				ada.Upload(testenv.Picture(probe)).Want(http.StatusOK)
				return !folderHolds(t, folder, probe)
			}
			testenv.Eventually(t, "a post to go to the bucket", goesToBucket)

			const posters, postsEach = 4, 10
			answers := make([]*testenv.Response, posters*postsEach)
			var posting sync.WaitGroup
			for poster := range posters {
				posting.Go(func() {
					for seed := poster; seed < len(answers); seed += posters {
						if answers[seed] = ada.Upload(testenv.Picture(seed)); seed == posters {
							bucket.Kill()
						}
					}
				})
			}
			posting.Wait()
			if !folderHolds(t, folder, len(answers)-posters) {
				t.Errorf("a post made after the bucket stopped is not in the fallback")
			}

			bucket.Start()
			testenv.Eventually(t, "the probes to lead posts back to the bucket", goesToBucket)
			for seed, answer := range answers {
				wantPicture(t, ada, answer.Post(), testenv.Picture(seed))
			}
		})
	}
}

func folderHolds(t testing.TB, folder string, seed int) bool {
	return slices.ContainsFunc(mediaFiles(t, folder), func(path string) bool {
		content, _ := os.ReadFile(path) // A probe's file may have gone.
		return bytes.Equal(content, testenv.Picture(seed))
	})
}

func TestMediaSweepFreesWhatAKilledServerLeft(t *testing.T) {
	data, folder := t.TempDir(), t.TempDir()
	flags := []string{"--data", data, "--media", "file://" + folder}
	server := testenv.Serve(t, flags...)
	ada := server.SignUp("ada")
	kept := ada.Upload(testenv.Picture(1)).Post()
	testenv.Check(t, os.CopyFS(filepath.Join(folder, "another-site"), os.DirFS(filepath.Dir(filepath.Dir(mediaFiles(t, folder)[0])))))
	spared := mediaFiles(t, folder)

	// Holding the database's write lock stops the server between the bytes and the post.
	database, err := sql.Open("sqlite", "file:"+filepath.Join(data, sqlite.FileName)+"?_txlock=immediate")
	testenv.Check(t, err)
	defer database.Close()
	lock, err := database.BeginTx(t.Context(), nil)
	testenv.Check(t, err)
	answered := make(chan *testenv.Response)
	go func() { answered <- ada.Upload(testenv.Picture(2)) }()
	testenv.Eventually(t, "the bytes", func() bool { return len(mediaFiles(t, folder)) == len(spared)+2 })
	server.Kill()
	if answer := <-answered; answer.Status == http.StatusOK {
		t.Fatal("the post was acknowledged")
	}
	testenv.Check(t, lock.Rollback())
	server.Start()

	wantSweep := func(objects, filesLeft int, more ...string) {
		t.Helper()
		output := testenv.Run(t, slices.Concat([]string{"sweep"}, flags, more)...)
		if !strings.Contains(output, fmt.Sprintf("Unowned objects in file://%s: %d (", folder, objects)) || len(mediaFiles(t, folder)) != filesLeft {
			t.Fatalf("sweep %s left %q and said:\n%s\nwant %d objects, and %d files left", more, mediaFiles(t, folder), output, objects, filesLeft)
		}
	}
	wantSweep(0, 6)
	for _, file := range mediaFiles(t, folder) {
		testenv.Check(t, os.Chtimes(file, time.Time{}, time.Now().Add(-25*time.Hour)))
	}
	wantSweep(2, 6, "--dry-run")
	wantSweep(2, 4)
	if left := mediaFiles(t, folder); !slices.Equal(left, spared) {
		t.Errorf("sweep left %q, want %q", left, spared)
	}
	wantPicture(t, ada, kept, testenv.Picture(1))
}

func TestMediaMistakesStopTheServerFromStarting(t *testing.T) {
	bucket := testenv.StartGCS(t)
	for want, flags := range map[string][]string{
		"--media: a media store is db,":      {"--media", "pictures"},
		"--media-fallback: a bucket's URL":   {"--media-fallback", "s3://ada:hunter2@pictures"},
		"both name db":                       {"--media-fallback", "DB"},
		"--media: cannot write to gs://typo": {"--media", "gs://typo"},
	} {
		serve := testenv.Command(t, append([]string{"serve", "--listen", testenv.FreeAddress(t)}, flags...)...)
		serve.Env = append(serve.Env, bucket.Environ...)
		if output, err := serve.CombinedOutput(); err == nil || !strings.Contains(string(output), want) || strings.Contains(string(output), "hunter2") {
			t.Errorf("%s: %v: %s\nwant %q", flags, err, output, want)
		}
	}
}
