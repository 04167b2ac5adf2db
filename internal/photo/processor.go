// Package photo makes an upload fit to serve: upright, free of metadata, of a
// bounded size and in a format that every browser shows. docs/images.md has
// the rules.
package photo

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// Config bounds the work of a Processor.
type Config struct {
	// Memory is the bytes that running decodes may hold in all; 0 means 2 GiB.
	// An image that alone needs more is blog.TooLarge.
	Memory int64
	// Workers is the number of decodes at once; 0 means GOMAXPROCS.
	Workers int
	// Queue is the number of decodes that may wait; 0 means 64, or four for
	// each worker if that is more. One past it is blog.Unavailable.
	Queue int
}

// Processor turns uploads into photos. It is safe for concurrent use.
type Processor struct {
	gate *gate
}

// NewProcessor returns a Processor. It starts nothing, and needs no closing.
func NewProcessor(config Config) *Processor {
	workers := cmp.Or(config.Workers, runtime.GOMAXPROCS(0))
	return &Processor{gate: newGate(cmp.Or(config.Memory, 2<<30), workers, cmp.Or(config.Queue, max(64, 4*workers)))}
}

// Recognize reports whether a file is in a format that Process reads, given
// its first 512 bytes.
func Recognize(head []byte) bool { return format.Recognize(head) }

// Waiting returns the number of uploads that wait for their turn.
func (p *Processor) Waiting() int { return int(p.gate.waiting.Load()) }

// Process makes a photo of an upload, which it neither changes nor retains.
// Equal uploads give equal photos, and a photo's Full.Data comes back as it
// is. A refusal is a blog.Error.
func (p *Processor) Process(ctx context.Context, upload []byte) (photo blog.Photo, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			photo, err = blog.Photo{}, &blog.Error{
				Code:    blog.DamagedImage,
				Message: "the image could not be read; save a fresh copy and upload that",
				Cause:   fmt.Errorf("panic: %v", cause),
			}
		}
	}()

	if len(upload) > blog.MaxUploadBytes {
		return blog.Photo{}, blog.Errorf(blog.TooLarge,
			"the image is over the limit of %d MiB; scale it down or save it as JPEG", blog.MaxUploadBytes>>20)
	}
	file, err := format.Parse(upload)
	if err != nil {
		return blog.Photo{}, err
	}
	if file.Animated && file.Stripped.Len() > blog.MaxPostBytes {
		return blog.Photo{}, errLongAnimation
	}
	leave, err := p.gate.enter(ctx, memoryFor(file))
	if err != nil {
		return blog.Photo{}, err
	}
	defer leave()
	return develop(ctx, file)
}
