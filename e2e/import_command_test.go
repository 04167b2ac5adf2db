package e2e_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/testenv"
)

// importIntoNewSite returns the arguments of an import, less its sources, as ada on a new embedded site.
func importIntoNewSite(t testing.TB) []string {
	data := t.TempDir()
	testenv.Run(t, "user", "add", "ada", "--auth", "gateway", "--data", data)
	return []string{"import", "--login", "Ada", "--data", data}
}

func writeFile(t testing.TB, folder, name string, data []byte) string {
	path := filepath.Join(folder, name)
	testenv.Check(t, os.WriteFile(path, data, 0o600))
	return path
}

// listOfURLs serves count pictures, and returns a file that lists their URLs.
func listOfURLs(t testing.TB, count int, picture func(r *http.Request, n int) []byte) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Path[1:])
		data := picture(r, n)
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data)
	}))
	t.Cleanup(server.Close)
	var list []byte
	for n := range count {
		list = fmt.Appendf(list, "%s/%d\n", server.URL, n)
	}
	return writeFile(t, t.TempDir(), "urls.txt", list)
}

func TestImportOfAnExportGivesTheSamePosts(t *testing.T) {
	t.Parallel()
	ada := testenv.Serve(t, "--data", t.TempDir(), "--rate-limit", "off").SignUp("ada")
	for _, name := range []string{"progressive.jpg", "p3-sideways.tif", "animated.webp", "still.avif"} {
		ada.Upload(testenv.ReadFile(t, testenv.Path("internal", "photo", "testdata", name)), "caption", "From "+name, "alt", "海").Post()
	}
	exported := writeFile(t, t.TempDir(), "ada.zip", ada.Get("/export").Want(http.StatusOK).Body)

	shown := func(site *testenv.Client, login string) (posts []string) {
		for _, post := range site.Get("/users/" + login + "/posts").Posts() {
			posts = append(posts, post.PostedAt.String(), post.Caption, post.Images[0].Alt, string(site.Get(post.Images[0].URL).Want(http.StatusOK).Body))
		}
		return posts
	}
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		bob := testenv.Serve(t, flags...).SignUp("bob")
		if output := testenv.Run(t, append([]string{"import", "--login", "bob", exported}, flags...)...); output != "4 posted, 0 skipped, 0 failed.\n" {
			t.Errorf("got %q", output)
		}
		if diff := cmp.Diff(shown(ada.For(t), "ada"), shown(bob, "bob")); diff != "" {
			t.Errorf("(-exported +imported):\n%s", diff)
		}
	})
}

func TestImportExitsWithFailureOnlyForAFailedPicture(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	args := append(importIntoNewSite(t), folder)
	writeFile(t, folder, "a.png", testenv.Picture(1))
	stray := writeFile(t, folder, "Thumbs.db", nil)
	if output := testenv.Run(t, args...); output != "skipped "+stray+": not a picture\n1 posted, 1 skipped, 0 failed.\n" {
		t.Errorf("got %q", output)
	}
	cut := writeFile(t, folder, "cut.png", testenv.Picture(2)[:300])
	if output, err := testenv.Command(t, args...).Output(); err == nil || !strings.Contains(string(output), "failed  "+cut+": the PNG file is damaged") {
		t.Errorf("got %v and %q", err, output)
	}
}

func TestImportAfterCtrlCAddsNothingTwice(t *testing.T) {
	t.Parallel()
	var stalls atomic.Bool
	stalls.Store(true)
	// One download at a time, so the pictures before the last have been read.
	args := append(importIntoNewSite(t), "--downloads", "1", listOfURLs(t, 30, func(r *http.Request, n int) []byte {
		if n == 29 && stalls.Swap(false) {
			<-r.Context().Done()
		}
		return testenv.Picture(n)
	}))

	var output bytes.Buffer
	first := testenv.Command(t, args...)
	first.Stdout, first.Stderr = &output, &output
	testenv.Check(t, first.Start())
	testenv.Eventually(t, "the last download", func() bool { return !stalls.Load() })
	testenv.Check(t, first.Process.Signal(os.Interrupt))
	exit := first.Wait()
	var posted, left int
	if _, err := fmt.Sscanf(output.String(), "%d posted, 0 skipped, 0 failed, %d not reached.\nimg2web: interrupted", &posted, &left); err != nil || exit == nil {
		t.Fatalf("got %v and %q", exit, &output)
	}
	if second, want := testenv.Run(t, args...), fmt.Sprintf("%d posted, %d skipped, 0 failed.\n", left, posted); !strings.HasSuffix(second, want) {
		t.Errorf("got %q, want it to end with %q", second, want)
	}
}

func TestImportFromABucketReadsOnlyItsPrefix(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *testenv.Bucket{"s3": testenv.StartS3, "gs": testenv.StartGCS} {
		t.Run(name, func(t *testing.T) {
			server := start(t).Setenv(t)
			bucket, err := media.OpenBucket(t.Context(), server.URL)
			testenv.Check(t, err)
			for seed, key := range []string{"trip/a.PNG", "trip/день 2/b.png", "trip/.hidden.png", "trip-two/c.png"} {
				testenv.Check(t, bucket.Write(t.Context(), key, "image/png", bytes.NewReader(testenv.Picture(seed))))
			}
			args := importIntoNewSite(t)
			want := "skipped " + name + "://pictures/trip/.hidden.png: a hidden or system file\n2 posted, 1 skipped, 0 failed.\n"
			if output := testenv.Run(t, slices.Concat(args, []string{server.Under("trip")})...); output != want {
				t.Errorf("got %q, want %q", output, want)
			}
			if output, err := testenv.Command(t, append(args, server.Under("tirp"))...).CombinedOutput(); err == nil || !strings.Contains(string(output), "nothing under this prefix") {
				t.Errorf("a mistyped prefix gave %v and %q", err, output)
			}
		})
	}
}

func TestImportOfAnExportKeepsItsOriginals(t *testing.T) {
	t.Parallel()
	upload := append(testenv.Picture(1), "a trailer that no picture keeps"...)
	ada := testenv.Serve(t, "--data", t.TempDir(), "--originals", t.TempDir()).SignUp("ada")
	ada.Upload(upload).Post()
	exported := writeFile(t, t.TempDir(), "ada.zip", ada.Get("/export").Want(http.StatusOK).Body)

	flags := []string{"--data", t.TempDir(), "--originals", t.TempDir()}
	bob := testenv.Serve(t, flags...).SignUp("bob")
	if output := testenv.Run(t, append([]string{"import", "--login", "bob", exported}, flags...)...); output != "1 posted, 0 skipped, 0 failed.\n" {
		t.Errorf("got %q", output)
	}
	address := bob.Get("/users/bob/posts").Posts()[0].Images[0].URL
	if !bytes.Equal(bob.Get(address+"/original").Want(http.StatusOK).Body, upload) {
		t.Error("the original differs from the upload")
	}
}

func TestImportReadsATimeWithoutAnOffsetInItsOwnZone(t *testing.T) {
	t.Parallel()
	withOffset := testenv.ReadFile(t, testenv.Path("internal", "photo", "testdata", "p3.jpg"))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for header, data := range map[*zip.FileHeader][]byte{
		{Name: "offset.jpg"}:    withOffset,
		{Name: "no offset.jpg"}: bytes.Replace(withOffset, []byte("+02:00"), []byte("   :  "), 1),
		{Name: "exact.png", Modified: time.Date(2020, 2, 3, 4, 5, 6, 0, time.UTC)}:        testenv.Picture(1),
		{Name: "dos.png", ModifiedDate: 40<<9 | 2<<5 | 3, ModifiedTime: 4<<11 | 5<<5 | 3}: testenv.Picture(2), // Windows writes only these.
	} {
		entry, err := archive.CreateHeader(header)
		testenv.Check(t, err)
		_, err = entry.Write(data)
		testenv.Check(t, err)
	}
	testenv.Check(t, archive.Close())
	source, data := writeFile(t, t.TempDir(), "a.zip", packed.Bytes()), t.TempDir()
	ada := testenv.Serve(t, "--data", data).SignUp("ada")

	// The second run would give other dates, and must still know the pictures.
	for _, zone := range []string{"Pacific/Auckland", "UTC"} {
		command := testenv.Command(t, "import", "--login", "ada", "--data", data, source)
		command.Env = append(command.Env, "TZ="+zone)
		testenv.Check(t, command.Run())
	}
	var dates []string
	for _, post := range ada.Get("/users/ada/posts").Posts() {
		dates = append(dates, post.PostedAt.Format(time.DateTime))
	}
	if diff := cmp.Diff([]string{"2021-03-04 03:06:07", "2021-03-03 16:06:07", "2020-02-03 04:05:06", "2020-02-02 15:05:06"}, dates); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
