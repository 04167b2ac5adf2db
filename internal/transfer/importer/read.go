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
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

var (
	errNotPicture  = errors.New("not a picture in a known format; it may be damaged, or a web page")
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

	var held, filed int64
	var pictures []*openPicture
	for position, open := range j.pictures {
		picture, err := p.sniff(transfer, open)
		if err = j.excuse(position, err); isSkippedVideo(err) && len(j.pictures) > 1 && j.exported == nil {
			j.leftOut = append(j.leftOut, ofFile{j.nameOf(position), err})
			continue
		}
		if err != nil {
			return err
		}
		defer picture.Close()
		picture.position, pictures = position, append(pictures, picture)
		if picture.isClip {
			filed += picture.mostBytes()
		} else {
			held += picture.mostBytes()
		}
	}
	if len(pictures) == 0 {
		reason := j.leftOut[0].error
		j.leftOut = j.leftOut[1:]
		return reason
	}
	if most := max(p.config.Memory, carouselBytes); held > most {
		return fmt.Errorf("the post's files come to more than %d MiB", most>>20)
	}
	// Waiting for the decoders is not the source's slowness.
	deadline.Stop()
	// Clips count too, which bounds how many wait on the disk.
	need := min(held+filed, p.config.Memory)
	if err := p.memory.Acquire(ctx, need); err != nil {
		return err
	}
	j.memory, j.modified = need, pictures[0].modified
	deadline.Reset(p.config.Timeout)
	for _, picture := range pictures {
		if err := p.addToDraft(transfer, j, picture); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) addToDraft(ctx context.Context, j *job, picture *openPicture) error {
	j.positions = append(j.positions, picture.position)
	if picture.position < len(j.alts) {
		j.draft.Alts = append(j.draft.Alts, j.alts[picture.position])
	}
	if picture.isClip {
		return p.addClip(j, nil, picture)
	}
	still, err := picture.readAll()
	if err != nil {
		return err
	}
	if open := j.motions[picture.position]; open != nil {
		return p.addLivePhoto(ctx, j, still, open)
	}
	j.draft.Uploads = append(j.draft.Uploads, still)
	return nil
}

// isDamage knows the errors of unpacking, whose own words are for programmers.
func isDamage(err error) bool {
	_, isBadDeflate := errors.AsType[flate.CorruptInputError](err)
	_, isBadBzip2 := errors.AsType[bzip2.StructuralError](err)
	return isBadDeflate || isBadBzip2 || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF)
}

// excuse makes a skip of a file that is no picture, and never claimed to be one.
func (j *job) excuse(position int, err error) error {
	unsupported, isUnsupported := errors.AsType[unsupportedFormat](err)
	switch {
	case errors.Is(err, errNotPicture) && j.path != "" && layout.IsVideo(j.nameOf(position)):
		return skipVideoFormat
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

// openPicture is a file that begins as a picture or a clip does.
type openPicture struct {
	content
	head   []byte
	isClip bool
	// position is among its item's pictures.
	position int
}

func (o *openPicture) fromStart() io.Reader { return io.MultiReader(bytes.NewReader(o.head), o) }

// sniff looks at the format before the size, so that a large file of another kind is a stray and no failure.
func (p *pipeline) sniff(ctx context.Context, open opener) (*openPicture, error) {
	opened, err := open(ctx)
	if err != nil {
		return nil, err
	}
	head, err := readHead(opened)
	if err == nil {
		err = checkKind(p.config.Clips, head, opened.size)
	}
	if err != nil {
		opened.Close() //nolint:gosec // It was only read.
		return nil, err
	}
	return &openPicture{content: opened, head: head, isClip: clip.Recognize(head)}, nil
}

// checkKind says why a file with this start and size is not to be read, if it is not.
func checkKind(clips *clip.Converter, head []byte, size int64) error {
	switch {
	case clip.Recognize(head) && !clips.IsOn():
		return skipNoFFmpeg
	case clip.Recognize(head):
		return asBadVideo(clips.CheckSize(size))
	case photo.UnsupportedFormat(head) != "" && !photo.Recognize(head):
		return unsupportedFormat(photo.UnsupportedFormat(head))
	case !photo.Recognize(head):
		return errNotPicture
	case size > blog.MaxUploadBytes:
		return errTooLarge
	}
	return nil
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
	size, err := data.ReadFrom(io.LimitReader(o.fromStart(), blog.MaxUploadBytes+1))
	if size > blog.MaxUploadBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}
