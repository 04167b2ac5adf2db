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
	"testing/iotest"

	"github.com/img2web/img2web/internal/testenv"
)

func records(t testing.TB, file []byte) (all []record, err error) {
	err = read(t.Context(), bytes.NewReader(file), func(r record) error {
		all = append(all, r)
		return nil
	})
	return all, err
}

// sealed makes a file of records, with a checksum that matches.
func sealed(body string) []byte {
	body = "img2web backup 1\n" + body
	return fmt.Appendf(nil, "%ssha256 %x\n", body, sha256.Sum256([]byte(body)))
}

const (
	siteLine = `{"site":{"id":"s"}}` + "\n"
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
	start := siteLine + adaLine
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
		{sealed(start + strings.Repeat(" ", maxLineBytes)), "has no end"},
		{sealed(adaLine), "does not name the site"},
		{sealed(start + "{}\n"), "record 3: it is of no known kind"},
		{sealed(start + `{"poll":{}}` + "\n"), "no known kind"},
		{sealed(siteLine + `{"user":{"login":"ada","standing":"active","verified":true}}` + "\n"), `unknown field "verified"`},
		{sealed(start + siteLine), "out of order"},
		{sealed(start + selfLine + `{"user":{"login":"zoe","standing":"active"}}` + "\n"), "out of order"},
		{sealed(start + adaLine), "repeated"},
		{sealed(siteLine + `{"user":{"login":"ada","standing":"deleting"}}` + "\n"), "not a standing"},
		{sealed(siteLine + selfLine), `"ada" is not one of its users`},
		{sealed(siteLine + postLine(`"deleted":true`)), `"ada" is not one of its users`},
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

func TestAFailingDiskIsNotCalledDamage(t *testing.T) {
	whole, errDisk := sealed(siteLine), errors.New("input/output error")
	for i := range len(whole) + 1 {
		in := io.MultiReader(bytes.NewReader(whole[:i]), iotest.ErrReader(errDisk))
		if err := read(t.Context(), in, func(record) error { return nil }); !errors.Is(err, errDisk) {
			t.Errorf("at byte %d: got %v, want %v", i, err, errDisk)
		}
	}
}

// FuzzRead seals its input, which would otherwise never get past the checksum.
// Whatever is accepted must mean the same once written again.
func FuzzRead(f *testing.F) {
	f.Add(siteLine + adaLine + selfLine + postLine(`"deleted":true`))
	f.Add(siteLine + adaLine + postLine(`"caption":"é","images":[{"full":{"bytes":4},"thumbnail":{"bytes":2},"alt":"a"}]`) + "fullth")
	rewrite := func(t *testing.T, all []record) []byte {
		var file bytes.Buffer
		out := newWriter(&file)
		for _, r := range all {
			testenv.Check(t, out.write(r))
		}
		testenv.Check(t, out.finish())
		return file.Bytes()
	}
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := records(t, []byte(signature+body)); err == nil && !strings.Contains(body, checksumLabel) {
			t.Fatal("a file without a checksum was accepted")
		}
		first, err := records(t, sealed(body))
		if err != nil {
			return
		}
		second, err := records(t, rewrite(t, first))
		testenv.Check(t, err)
		wantEqual(t, "written again", rewrite(t, second), rewrite(t, first))
	})
}
