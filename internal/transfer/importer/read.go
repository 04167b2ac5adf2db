package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

var (
	errNotPicture = errors.New("not a picture in a known format; it may be damaged, or a web page")
	errTooLarge   = fmt.Errorf("the file is over the limit of %d MiB; scale it down", blog.MaxUploadBytes>>20)
)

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
		}
	}()

	var need int64
	pictures := make([]*openPicture, len(j.pictures))
	for i, open := range j.pictures {
		pictures[i], err = sniff(transfer, open)
		if j.mayBeStray && errors.Is(err, errNotPicture) {
			return skipNotPicture
		}
		if err != nil {
			return err
		}
		defer pictures[i].Close()
		need += pictures[i].mostBytes()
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
		err = errNotPicture
	case opened.size > blog.MaxUploadBytes:
		err = errTooLarge
	default:
		return &openPicture{content: opened, head: head}, nil
	}
	opened.Close() //nolint:gosec // It was only read.
	return nil, err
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
