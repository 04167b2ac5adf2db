package importer

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

var (
	errNotPicture  = errors.New("not a picture in a known format; it may be damaged, or a web page")
	errVideo       = errors.New("a video, and not a picture")
	errDamagedFile = errors.New("the file is damaged or incomplete")
	errTooLarge    = fmt.Errorf("the file is over the limit of %d MiB; scale it down", blog.MaxUploadBytes>>20)
)

// carouselBytes is how much one post may read, even if that is more than the pipeline's memory.
const carouselBytes = 2 * blog.MaxUploadBytes

// read loads a job's pictures, once there is memory for all of them. It waits
// for that after opening them, so a slow server's delay holds none.
func (p *pipeline) read(ctx context.Context, j *job) (err error) {
	transfer, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(p.config.Timeout, func() {
		cancel(fmt.Errorf("not read within %v; try again, or raise --download-timeout", p.config.Timeout))
	})
	defer deadline.Stop()
	defer func() {
		if err != nil && transfer.Err() != nil {
			err = context.Cause(transfer)
		} else if isDamage(err) {
			err = errDamagedFile
		}
	}()

	var need int64
	var pictures []*openPicture
	for i, open := range j.pictures {
		picture, err := sniff(transfer, open)
		// A carousel's video may have no extension to be known by.
		if errors.Is(err, errVideo) && len(j.pictures) > 1 && j.exported == nil {
			j.leftOut = append(j.leftOut, layout.SkipVideo)
			continue
		}
		if err != nil {
			return j.excuse(err)
		}
		defer picture.Close()
		pictures, need = append(pictures, picture), need+picture.mostBytes()
		if i < len(j.alts) {
			j.uploadAlts = append(j.uploadAlts, j.alts[i])
		}
	}
	if len(pictures) == 0 {
		j.leftOut = j.leftOut[1:]
		return layout.SkipVideo
	}

	if most := max(p.config.Memory, carouselBytes); need > most {
		return fmt.Errorf("the post's files come to more than %d MiB", most>>20)
	}

	// Waiting for the decoders is not the source's slowness.
	deadline.Stop()
	need = min(need, p.config.Memory)
	if err := p.memory.Acquire(ctx, need); err != nil {
		return err
	}
	j.memory, j.modified = need, pictures[0].modified
	deadline.Reset(p.config.Timeout)

	for _, picture := range pictures {
		data, err := picture.readAll()
		if err != nil {
			return err
		}
		j.uploads = append(j.uploads, data)
	}
	return nil
}

// isDamage knows the errors of unpacking, whose own words are for programmers.
func isDamage(err error) bool {
	_, isBadDeflate := errors.AsType[flate.CorruptInputError](err)
	_, isBadBzip2 := errors.AsType[bzip2.StructuralError](err)
	return isBadDeflate || isBadBzip2 || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF)
}

// excuse makes a skip of a file that is no picture, and never claimed to be one.
func (j *job) excuse(err error) error {
	unsupported, isUnsupported := errors.AsType[unsupportedFormat](err)
	switch {
	case j.path != "" && errors.Is(err, errVideo), errors.Is(err, errNotPicture) && layout.IsVideo(j.path):
		return layout.SkipVideo
	case !j.mayBeStray:
	case isUnsupported:
		return skip(unsupported.Error())
	case errors.Is(err, errNotPicture):
		return layout.SkipNotPicture
	}
	return err
}

// unsupportedFormat is the name of one.
type unsupportedFormat string

func (f unsupportedFormat) Error() string {
	return "a " + string(f) + " file, which cannot be posted; save it as JPEG"
}

// videoStart matches the brands of MP4 and QuickTime.
var videoStart = regexp.MustCompile(`(?s)^.{0,4}ftyp(iso[m\d]|mp4|qt|M4V|3g|avc1|dash)`)

// openPicture is a file that begins as a picture does.
type openPicture struct {
	content
	head []byte
}

// sniff looks at the format before the size, so that a long video is a stray and no failure.
func sniff(ctx context.Context, open opener) (*openPicture, error) {
	opened, err := open(ctx)
	if err != nil {
		return nil, err
	}
	head, err := readHead(opened)
	switch {
	case err != nil:
	case !photo.Recognize(head):
		err = whatElse(head)
	case opened.size > blog.MaxUploadBytes:
		err = errTooLarge
	default:
		return &openPicture{content: opened, head: head}, nil
	}
	opened.Close() //nolint:gosec // It was only read.
	return nil, err
}

func whatElse(head []byte) error {
	if name := photo.UnsupportedFormat(head); name != "" {
		return unsupportedFormat(name)
	}
	if videoStart.Match(head) {
		return errVideo
	}
	return errNotPicture
}

// readHead reads as much as photo.Recognize wants.
func readHead(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, 512)) }

func (o *openPicture) mostBytes() int64 {
	if o.size < 0 {
		return blog.MaxUploadBytes
	}
	return o.size
}

func (o *openPicture) readAll() ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, max(o.size, 0)+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(io.MultiReader(bytes.NewReader(o.head), o), blog.MaxUploadBytes+1))
	if size > blog.MaxUploadBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}
