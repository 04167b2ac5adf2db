package export

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// archive is the zip being written.
type archive struct {
	*zip.Writer
	begun time.Time
}

// newArchive compresses nothing: pictures already are compressed, and so no
// export looks like a zip that expands without bound. Its files are in
// deflate's framing all the same, which tells a streaming reader where each ends.
func newArchive(w io.Writer) archive {
	out := archive{Writer: zip.NewWriter(w), begun: time.Now().UTC()}
	framer, _ := flate.NewWriter(nil, flate.NoCompression) // Only an unknown level fails.
	out.RegisterCompressor(zip.Deflate, func(file io.Writer) (io.WriteCloser, error) {
		framer.Reset(file)
		return framer, nil
	})
	return out
}

func (a archive) addAccount(account Account) error { return a.addJSON(AccountFile, a.begun, account) }

// addPicture adds nothing for a file that is missing. One that is damaged is added as far as it goes, since it may be the last copy.
func (a archive) addPicture(name string, modified time.Time, content *post.Reader, format blog.Format) error {
	if err := content.Fill(); err != nil {
		return err
	}
	file, err := a.create(name, modified)
	if err != nil {
		return err
	}
	sum := blog.NewSummer()
	if _, err := io.Copy(io.MultiWriter(file, sum), content); err != nil {
		return err
	}
	if !format.Admits(sum.Checksum()) {
		return blog.ErrDamaged
	}
	return nil
}

func (a archive) addJSON(name string, modified time.Time, content any) error {
	file, err := a.create(name, modified)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(content)
}

// zipEpoch is the earliest time that a zip can hold.
var zipEpoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func (a archive) create(name string, modified time.Time) (io.Writer, error) {
	if modified.Before(zipEpoch) {
		modified = zipEpoch
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
	header.SetMode(0o644)
	return a.CreateHeader(header)
}
