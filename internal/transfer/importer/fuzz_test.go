package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/transfer/importer/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func FuzzURLList(f *testing.F) {
	f.Add([]byte("\ufeffhttp://ada:secret@example.org/a b.png?x=1\r\n\n# note\n<https://example.org/%1b>\rwords"))
	f.Add([]byte("\xff\xfeh\x00t\x00t\x00p\x00:\x00/\x00/\x00a\x00"))
	f.Add([]byte("Trip\nalt;URL;caption\n\"a\nb\";http://a/b,c;d\n"))
	f.Add([]byte("url\nhttp://a/b.png,Low tide\nhttp://a/c\tMud"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := readAtMost(table.Decode(bytes.NewReader(data)), maxListBytes)
		testenv.Check(t, err)
		lines, _ := parseList("urls.csv", string(text))
		for _, line := range lines {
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

func FuzzArchive(f *testing.F) {
	var zipped, tarred bytes.Buffer
	zipper, tarrer := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for name, data := range map[string]string{"a/b.gif": "GIF89a", "a/b.gif.json": `{"trashed": true}`, "\x95\\.gif": "GIF89a", `c\d.xmp`: ""} {
		entry, err := zipper.CreateHeader(&zip.FileHeader{Name: name, Extra: []byte("up\x06\x00\x01\x00\x00\x00\x00e")})
		testenv.Check(f, errors.Join(err, tarrer.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Format: tar.FormatGNU})))
		_, err = io.WriteString(io.MultiWriter(entry, tarrer), data)
		testenv.Check(f, err)
	}
	testenv.Check(f, errors.Join(zipper.Close(), tarrer.Close()))
	f.Add(zipped.Bytes())
	f.Add(tarred.Bytes())
	scratch := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		archive := Archive{Name: "a", Path: filepath.Join(scratch, "archive")}
		testenv.Check(t, os.WriteFile(archive.Path, data, 0o600))
		l := newListing(Config{Scratch: scratch})
		defer l.close()
		if l.addArchive(t.Context(), archive) != nil || l.arrange(t.Context()) != nil {
			return
		}
		var unpacked int64
		for _, found := range l.items {
			if found.path != "" && (!filepath.IsLocal(found.path) || !utf8.ValidString(found.path)) {
				t.Errorf("%q is accepted", found.path)
			}
			for _, open := range found.pictures {
				if opened, err := open(t.Context()); err == nil {
					unpacked += opened.size
					opened.Close()
				}
			}
		}
		if unpacked < 0 || unpacked > max(blog.MaxUploadBytes, maxExpansion*int64(len(data))) {
			t.Errorf("%d bytes are accepted in an archive of %d", unpacked, len(data))
		}
	})
}

func FuzzFingerprintSurvivesAnID(f *testing.F) {
	f.Add([]byte("picture"), "ada", uint32(1_700_000_000))
	f.Fuzz(func(t *testing.T, data []byte, login string, seconds uint32) {
		want, author := fingerprintOf(data), blog.Login(login)
		if got := fingerprintIn(want.postID(author, time.Unix(int64(seconds), 0)), author); got != want {
			t.Errorf("got %x, want %x", got, want)
		}
	})
}
