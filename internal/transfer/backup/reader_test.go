package backup

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func records(t testing.TB, file []byte) (all []record, err error) {
	archive, err := survey(t.Context(), io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), false)
	if err != nil {
		return nil, err
	}
	err = archive.reader.walk(t.Context(), func(r record) error {
		all = append(all, r)
		return nil
	}, nil)
	return all, err
}

// sealed makes a file of records, with a checksum that matches.
func sealed(body string) []byte {
	body = "img2web backup 1\n" + body
	return fmt.Appendf(nil, "%ssha256 %x\n", body, sha256.Sum256([]byte(body)))
}

const (
	theSite  = `{"site":{"id":"s"}}` + "\n"
	adaLine  = `{"user":{"login":"ada","standing":"active"}}` + "\n"
	selfLine = `{"subscription":{"reader":"ada","author":"ada"}}` + "\n"
)

func postLine(fields string) string {
	return `{"post":{"author":"ada","id":"c232ab00-9414-11ec-b3c8-9f6bdeced846",` + fields + "}}\n"
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	whole := testenv.ReadFile(t, newSite(t).populate().save())
	_, err := records(t, whole)
	testenv.Check(t, err)
	for i := range whole {
		changed := slices.Clone(whole)
		changed[i] ^= 1 << (i % 8)
		for name, file := range map[string][]byte{"cut at": whole[:i], "changed at": changed} {
			if _, err := records(t, file); err == nil {
				t.Errorf("a backup %s byte %d was accepted", name, i)
			}
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	start := theSite + adaLine
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "not an img2web backup"},
		{[]byte("\x1f\x8b\x08 gzip\n"), "if it is compressed"},
		{bytes.Repeat([]byte("x"), 2*maxLineBytes), "not an img2web backup"},
		{[]byte("img2web backup 99\n"), "upgrade img2web"},
		{[]byte("img2web backup one\n"), "states no version"},
		{bytes.ReplaceAll(sealed(start), []byte("\n"), []byte("\r\n")), "text mode"},
		{[]byte("img2web backup 1\n" + start), "ends too soon"},
		{bytes.Replace(sealed(start), []byte("ada"), []byte("eve"), 1), "checksum does not match"},
		{append(sealed(start), '\n'), "follows its checksum"},
		{sealed(start + strings.Repeat(" ", 2*maxLineBytes)), "has no end"},
		{sealed(adaLine), "does not name the site"},
		{sealed(start + "{}\n"), "it is of no known kind"},
		{sealed(start + `{"poll":{}}` + "\n"), "no known kind"},
		{sealed(theSite + `{"user":{"login":"ada","standing":"active","verified":true}}` + "\n"), `unknown field "verified"`},
		{sealed(start + selfLine + `{"user":{"login":"zoe","standing":"active"}}` + "\n"), "out of order"},
		{sealed(start + adaLine), "repeated"},
		{sealed(theSite + `{"user":{"login":"ada","standing":"deleting"}}` + "\n"), "not a standing"},
		{sealed(theSite + selfLine), `"ada" is not one of its users`},
		{sealed(theSite + postLine(`"deleted":true`)), `"ada" is not one of its users`},
		{sealed(start + postLine(`"images":[]`)), "1 to 20 images"},
		{sealed(start + postLine(`"images":[{}`+strings.Repeat(",{}", 20)+"]")), "1 to 20 images"},
		{sealed(start + postLine(`"images":[{"full":{"bytes":-1}}]`)), "12 MiB"},
		{sealed(start + postLine(`"images":[{"full":{"bytes":1},"thumbnail":{"bytes":9223372036854775807}}]`)), "12 MiB"},
	} {
		if _, err := records(t, test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.200q: got %v, want %q", test.file, err, test.want)
		}
	}
}

var errDisk = errors.New("input/output error")

// badDisk cannot read one byte.
type badDisk struct {
	io.ReaderAt
	bad int64
}

func (d badDisk) ReadAt(p []byte, offset int64) (int, error) {
	if offset <= d.bad && d.bad < offset+int64(len(p)) {
		return 0, errDisk
	}
	return d.ReaderAt.ReadAt(p, offset)
}

func TestAFailingDiskIsNotCalledDamage(t *testing.T) {
	whole := sealed(theSite + adaLine)
	for i := range int64(len(whole)) {
		if _, err := survey(t.Context(), io.NewSectionReader(badDisk{bytes.NewReader(whole), i}, 0, int64(len(whole))), false); !errors.Is(err, errDisk) {
			t.Errorf("at byte %d: got %v, want %v", i, err, errDisk)
		}
	}
}

// FuzzRead seals its input, which would otherwise never get past the checksum. It also salvages it, as it is and with marked lines.
func FuzzRead(f *testing.F) {
	f.Add(theSite + adaLine + selfLine + postLine(`"deleted":true`))
	f.Add(theSite + adaLine + postLine(`"caption":"é","images":[{"full":{"bytes":4},"thumbnail":{"bytes":2},"alt":"a"}]`) + "fullth")
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := records(t, []byte(signature+body)); err == nil && !strings.Contains(body, checksumLabel) {
			t.Fatal("a file without a checksum was accepted")
		}
		marked := []byte(signature + "3\n")
		for i, line := range strings.Split(body, "\n") {
			marked = append(marked, encodeLine(markOf("secret"), firstCopy+byte(i%2), []byte(line))...)
		}
		_, refusal := records(t, sealed(body))
		for i, file := range [][]byte{sealed(body), marked} {
			_, err := survey(t.Context(), io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), true)
			if i == 0 && refusal == nil {
				testenv.Check(t, err)
			}
		}
	})
}
