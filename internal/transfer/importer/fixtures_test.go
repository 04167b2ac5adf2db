package importer_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

const (
	notAPicture = "not a picture in a known format; it may be damaged, or a web page"
	notASource  = "not a picture, an archive or a list of http(s) URLs"
	noFFmpeg    = "a video, and this site has no ffmpeg"
	tooLarge    = "the file is over the limit of 100 MiB; scale it down"
)

// The dates that the tests expect are those of an import that runs in UTC.
func init() { time.Local = time.UTC }

// library is a running site with the user ada, and the settings for importing into it.
type library struct {
	*apptest.Site
	t      *testing.T
	ada    *testenv.Client
	config importer.Config
}

func newLibrary(t *testing.T) *library {
	return libraryOn(t, apptest.Embedded(t, app.Options{Gateway: true}))
}

func libraryOn(t *testing.T, running *apptest.Site) *library {
	config := running.Importer()
	config.Downloads, config.Timeout, config.Memory, config.Progress = 4, time.Minute, 256<<20, func(*importer.Summary) {}
	return &library{Site: running, t: t, ada: running.SignUp("ada"), config: config}
}

func (l *library) importAs(login blog.Login, sources ...string) *importer.Summary {
	l.t.Helper()
	summary, err := importer.Run(l.t.Context(), l.config, login, sources)
	testenv.Check(l.t, err)
	return summary
}

// shown is a post as a reader gets it.
type shown struct {
	At       time.Time
	Caption  string
	Alts     []string
	Pictures []string
}

// postsOf is newest first.
func (l *library) postsOf(login string) (posts []shown) {
	l.t.Helper()
	for _, served := range l.Get("/users/" + login + "/posts?limit=100").Posts() {
		post := shown{At: served.PostedAt, Caption: served.Caption}
		for _, image := range served.Images {
			post.Alts = append(post.Alts, image.Alt)
			post.Pictures = append(post.Pictures, string(l.Get(image.URL).Want(200).Body))
		}
		posts = append(posts, post)
	}
	return posts
}

// audiences maps the seed of each post's first picture to its visibility and cover, as its author sees them.
func (l *library) audiences(author *testenv.Client) map[int]string {
	l.t.Helper()
	bySeed := map[int]string{}
	for _, post := range author.Get("/users/" + author.Login + "/posts?limit=100").Posts() {
		for seed, data := 0, author.Get(post.Images[0].URL).Body; seed < 100; seed++ {
			if bytes.Equal(data, testenv.Picture(seed)) {
				bySeed[seed] = strings.TrimSpace(strings.TrimSuffix(fmt.Sprint(post.Visibility, " ", post.Warning, post.Sensitive), "false"))
			}
		}
	}
	return bySeed
}

// idOf returns the id of ada's post of testenv.Picture with this seed.
func (l *library) idOf(seed int) string {
	l.t.Helper()
	for _, post := range l.Get("/users/ada/posts?limit=100").Posts() {
		if bytes.Equal(l.Get(post.Images[0].URL).Body, testenv.Picture(seed)) {
			return post.ID
		}
	}
	l.t.Fatalf("ada has no post of the picture %d", seed)
	return ""
}

// wantPictures checks that ada has exactly the posts of testenv.Picture with these seeds, in any order.
func (l *library) wantPictures(seeds ...int) {
	l.t.Helper()
	var got, want []string
	for _, post := range l.postsOf("ada") {
		got = append(got, post.Pictures...)
	}
	for _, seed := range seeds {
		want = append(want, string(testenv.Picture(seed)))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		l.t.Errorf("ada's %d pictures are not those of the seeds %v", len(got), seeds)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// reasons maps the last element of each note's name to its reason.
func reasons(notes []importer.Note) map[string]string {
	byName := map[string]string{}
	for _, note := range notes {
		byName[filepath.Base(note.Name)] = note.Reason
	}
	return byName
}

// tree maps paths to content.
type tree map[string][]byte

func (files tree) folder(t *testing.T) string {
	root := t.TempDir()
	for name, data := range files {
		path := filepath.Join(root, name)
		testenv.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testenv.Check(t, os.WriteFile(path, data, 0o600))
	}
	return root
}

func (files tree) zipped(t testing.TB) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		testenv.Check(t, err)
		_, err = entry.Write(files[name])
		testenv.Check(t, err)
	}
	testenv.Check(t, archive.Close())
	return packed.Bytes()
}

func (files tree) zip(t *testing.T) string { return saved(t, "photos.zip", files.zipped(t)) }

// tarred has the names in falling order, so that what comes first by name is read last.
func (files tree) tarred(t testing.TB) []byte {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		testenv.Check(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Format: tar.FormatGNU}))
		_, err := archive.Write(files[name])
		testenv.Check(t, err)
	}
	testenv.Check(t, archive.Close())
	return packed.Bytes()
}

func gzipped(t testing.TB, data []byte) []byte {
	var packed bytes.Buffer
	stream := gzip.NewWriter(&packed)
	_, err := stream.Write(data)
	testenv.Check(t, errors.Join(err, stream.Close()))
	return packed.Bytes()
}

func (files tree) tgz(t *testing.T) string {
	return saved(t, "photos.tgz", gzipped(t, files.tarred(t)))
}

// eachPacking runs a test on a folder, a zip and a tgz.
func eachPacking(t *testing.T, test func(t *testing.T, pack func(tree) string)) {
	t.Run("folder", func(t *testing.T) { test(t, func(files tree) string { return files.folder(t) }) })
	t.Run("zip", func(t *testing.T) { test(t, func(files tree) string { return files.zip(t) }) })
	t.Run("tgz", func(t *testing.T) { test(t, func(files tree) string { return files.tgz(t) }) })
}

func saved(t *testing.T, name string, data []byte) string {
	return filepath.Join(tree{name: data}.folder(t), name)
}

// photoTakenAt returns a JPEG whose EXIF has a time such as "2006:01:02 15:04:05".
func photoTakenAt(t *testing.T, takenAt string) []byte {
	var plain bytes.Buffer
	testenv.Check(t, jpeg.Encode(&plain, image.NewGray(image.Rect(0, 0, 16, 16)), nil))
	exif := "Exif\x00\x00MM\x00*\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" + // the camera's directory is at 26
		"\x00\x01\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" + // DateTimeOriginal is at 44
		takenAt + "\x00"
	segment := binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(len(exif)+2))
	return slices.Concat(segment, []byte(exif), plain.Bytes()[2:])
}

// within returns the library for a subtest.
func (l *library) within(t *testing.T) *library {
	inner := *l
	inner.t = t
	return &inner
}
