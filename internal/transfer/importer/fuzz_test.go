package importer

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func FuzzURLList(f *testing.F) {
	f.Add([]byte("\ufeffhttp://ada:secret@example.org/a b.png?x=1\r\n\n# note\n<https://example.org/%1b>\rwords"))
	f.Add([]byte("\xff\xfeh\x00t\x00t\x00p\x00:\x00/\x00/\x00a\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := readText(bytes.NewReader(data), maxListBytes)
		testenv.Check(t, err)
		for _, line := range parseURLList(string(text)) {
			if line.err != nil {
				continue
			}
			name := printable(publicName(line.address))
			if !strings.HasPrefix(line.address.Scheme, "http") || line.address.Host == "" || strings.ContainsFunc(name, isControl) {
				t.Errorf("line %d is accepted as %q", line.number, name)
			}
		}
	})
}

func FuzzZip(f *testing.F) {
	f.Add(tree{"a/b.png": []byte("b"), `c\d.png`: nil}.zipped(f))
	f.Add(tree{"a/../../b": nil}.zipped(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		files, _ := zipFiles("a.zip", archive, uint64(len(data)))
		var unpacked int64
		for _, found := range files {
			if !filepath.IsLocal(found.path) {
				t.Errorf("%q is accepted", found.path)
			}
			if opened, err := found.open(t.Context()); err == nil {
				unpacked += opened.size
				opened.Close()
			}
		}
		if unpacked < 0 || unpacked > max(blog.MaxUploadBytes, maxExpansion*int64(len(data)+1)) {
			t.Errorf("%d bytes are accepted in a zip of %d", unpacked, len(data))
		}
	})
}

func FuzzFingerprintSurvivesAnID(f *testing.F) {
	f.Add([]byte("picture"), "ada", uint32(1_700_000_000))
	f.Fuzz(func(t *testing.T, data []byte, login string, seconds uint32) {
		want, author := fingerprintOf(data), blog.Login(login)
		same(t, "fingerprint", fingerprintIn(want.postID(author, time.Unix(int64(seconds), 0)), author), want)
	})
}
