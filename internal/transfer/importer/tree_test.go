package importer_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

var picture = testenv.Picture

func TestStraysAreNamedAndOddNamesAreImported(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l := newLibrary(t)
		summary := l.importAs("ada", pack(tree{
			"IMG_0001.JPG":          picture(1),
			"Отпуск 2019/海 (1).Png": picture(2),
			"no extension":          picture(3),
			"caf\xe9.png":           picture(4),
			".DS_Store":             []byte("\x00\x00\x00\x01Bud1"),
			"__MACOSX/._IMG_1.JPG":  []byte("\x00\x05\x16\x07"),
			".thumbnails/small.png": picture(5),
			"Thumbs.db":             []byte("\xd0\xcf\x11\xe0"),
			"IMG_0001.xmp":          []byte("<x:xmpmeta/>"),
			"IMG_0001.MOV":          []byte("\x00\x00\x00\x14ftypqt  \x00\x00\x00\x00qt  "),
			"IMG_0001.NEF":          []byte("MM\x00*\x00\x00\x00\x08"),
			"links.txt":             []byte("http://127.0.0.1:1/never-fetched.png"),
			"older.zip":             tree{"a.png": picture(6)}.zipped(t),
		}))
		l.wantPictures(1, 2, 3, 4)
		same(t, "failed", summary.Failed, nil)
		same(t, "skipped", reasons(summary.Skipped), map[string]string{
			".DS_Store": "a hidden or system file", "._IMG_1.JPG": "a hidden or system file", "small.png": "a hidden or system file",
			"Thumbs.db": "not a picture", "IMG_0001.MOV": noFFmpeg, "links.txt": "not a picture",
			"IMG_0001.NEF": "a camera's raw file", "older.zip": "an archive within another source; name it as a source to import it",
		})
	})
}

func TestADamagedPictureFailsAlone(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l := newLibrary(t)
		summary := l.importAs("ada", pack(tree{"a.png": picture(1), "cut": picture(2)[:300], "empty.jpg": nil, "page.jpg": []byte("<html>"), "z.png": picture(3)}))
		l.wantPictures(1, 3)
		same(t, "failed", reasons(summary.Failed), map[string]string{
			"cut":       "the PNG file is damaged or incomplete; upload it again, or save a fresh copy",
			"empty.jpg": notAPicture,
			"page.jpg":  notAPicture,
		})
	})
}

func TestAHugePictureFailsAndAHugeVideoDoesNot(t *testing.T) {
	folder := tree{"huge.png": picture(1), "film.mp4": nil}.folder(t)
	for _, name := range []string{"huge.png", "film.mp4"} {
		testenv.Check(t, os.Truncate(filepath.Join(folder, name), blog.MaxUploadBytes+1))
	}
	summary := newLibrary(t).importAs("ada", folder)
	same(t, "failed", reasons(summary.Failed), map[string]string{"huge.png": tooLarge})
	same(t, "skipped", reasons(summary.Skipped), map[string]string{"film.mp4": "a video that is not MP4, MOV or WebM"})
}

func TestLinksAreFollowedToFilesAndAtTheRoot(t *testing.T) {
	l := newLibrary(t)
	folder, root := tree{"a.png": picture(1)}.folder(t), filepath.Join(t.TempDir(), "root")
	testenv.Check(t, os.Symlink(saved(t, "b.png", picture(2)), filepath.Join(folder, "b.png")))
	testenv.Check(t, os.Symlink(folder, filepath.Join(folder, "loop")))
	testenv.Check(t, os.Symlink(folder, root))
	same(t, "skipped", reasons(l.importAs("ada", root).Skipped), map[string]string{"loop": "not a regular file"})
	l.wantPictures(1, 2)
}

func TestAStrayAmongSeveralSourcesIsSkipped(t *testing.T) {
	l := newLibrary(t)
	document := saved(t, "letter.docx", tree{"word/media/logo.png": picture(2)}.zipped(t))
	summary := l.importAs("ada", saved(t, "a.png", picture(1)), saved(t, "Thumbs.db", []byte("\xd0\xcf\x00")), document)
	same(t, "skipped", reasons(summary.Skipped), map[string]string{"Thumbs.db": notASource, "letter.docx": notASource})
	l.wantPictures(1)
}

func TestAWindowsZipIsRead(t *testing.T) {
	l := newLibrary(t)
	summary := l.importAs("ada", tree{"/": nil, `trip\`: nil, `trip\a.png`: picture(1)}.zip(t))
	same(t, "summary", summary.String(), "1 posted, 0 skipped, 0 failed.\n")
}

func TestATgzLeavesNoScratchFiles(t *testing.T) {
	l := newLibrary(t)
	files, seeds := numbered(30)
	l.config.Scratch = t.TempDir()
	most := 0
	l.config.Progress = func(*importer.Summary) {
		waiting, _ := filepath.Glob(filepath.Join(l.config.Scratch, "*", "[0-9]*"))
		most = max(most, len(waiting))
	}
	// This is what a browser leaves of a tgz.
	l.importAs("ada", saved(t, "photos.tar", files.tarred(t)))
	l.wantPictures(seeds...)
	left, err := os.ReadDir(l.config.Scratch)
	if err != nil || len(left) > 0 || most > 4 {
		t.Errorf("%d pictures were on disk at once, and %v are left: %v", most, left, err)
	}
}

func TestArchivesShareOneLimitOfEntries(t *testing.T) {
	l := newLibrary(t)
	l.config.MaxEntries = 5
	files, _ := numbered(3)
	longNames := tree{strings.Repeat("a", 60_000): nil, strings.Repeat("b", 60_000): nil, strings.Repeat("c", 60_000): nil}
	for _, sources := range [][]string{{files.zip(t), files.tgz(t)}, {longNames.zip(t)}, {tree{"a.json": make([]byte, 20_000)}.zip(t)}} {
		if _, err := importer.Run(t.Context(), l.config, "ada", sources); err == nil || !strings.Contains(err.Error(), "too many files") {
			t.Errorf("got %v", err)
		}
	}
}

// declaring returns a zip of entries that hold 1 KiB and claim to hold size.
func declaring(t *testing.T, entries int, size uint64) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := range entries {
		entry, err := archive.CreateRaw(&zip.FileHeader{Name: strings.Repeat("a", i+1) + ".png", CompressedSize64: 1024, UncompressedSize64: size})
		testenv.Check(t, err)
		_, err = entry.Write(append(picture(i), make([]byte, 1024)...)[:1024])
		testenv.Check(t, err)
	}
	testenv.Check(t, archive.Close())
	return saved(t, "big.zip", packed.Bytes())
}

func TestAZipThatUnderstatesASizeFails(t *testing.T) {
	summary := newLibrary(t).importAs("ada", declaring(t, 1, 600))
	same(t, "failed", reasons(summary.Failed), map[string]string{"a.png": "the file is damaged or incomplete"})
}

func TestADamagedEntryIsNamedInPlainWords(t *testing.T) {
	packed := tree{"a.png": testenv.Noise(1, 99, 99)}.zipped(t)
	packed[len(packed)/2] ^= 0xff
	summary := newLibrary(t).importAs("ada", saved(t, "photos.zip", packed))
	if len(summary.Failed) != 1 || summary.Failed[0].Reason != "the file is damaged or incomplete" {
		t.Errorf("got %v", summary)
	}
}

func TestABadSourceIsRefusedBeforeAnythingIsPosted(t *testing.T) {
	l := newLibrary(t)
	good := saved(t, "good.png", picture(1))
	holding := func(name string) string { return tree{"!first.png": picture(2), name: picture(3)}.zip(t) }
	for _, test := range []struct{ name, source, want string }{
		{"parent", holding("../a.png"), "outside itself"},
		{"parent, later", holding("a/../../a.png"), "outside itself"},
		{"parent, on Windows", holding(`..\a.png`), "outside itself"},
		{"root", holding("/tmp/a.png"), "outside itself"},
		{"drive", holding(`C:\a.png`), "outside itself"},
		{"one vast file", declaring(t, 1, 1<<40), "expands over 100-fold"},
		{"many large files", declaring(t, 8, 30<<20), "expands over 100-fold"},
		{"cut zip", saved(t, "cut.zip", tree{"a.png": picture(2)}.zipped(t)[:400]), "damaged or incomplete"},
		{"parent, in a tgz", tree{"../a.png": picture(2)}.tgz(t), "outside itself"},
		{"vast tgz", tree{"zeros": make([]byte, blog.MaxUploadBytes+1)}.tgz(t), "expands over 100-fold"},
		{"cut tgz", saved(t, "cut.tgz", gzipped(t, tree{"a.png": testenv.Noise(2, 99, 99)}.tarred(t))[:9000]), "damaged or incomplete"},
		{"missing", filepath.Join(t.TempDir(), "absent"), "no such file"},
		{"unknown scheme", "ftp://ada:secret@127.0.0.1/a.png", "ftp://127.0.0.1/a.png: a source is"},
		{"newer export", tree{"img2web-export.json": []byte(`{"version": 99}`)}.zip(t), "version 99"},
	} {
		summary, err := importer.Run(t.Context(), l.config, "ada", []string{good, test.source})
		if summary != nil || err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v and %v, want only an error with %q", test.name, summary, err, test.want)
		}
	}
	l.wantPictures()
}
