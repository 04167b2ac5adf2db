// Package photo makes an upload fit to serve: upright, free of metadata, of a
// bounded size and in a format that every browser shows. docs/images.md has
// the rules.
package photo

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
	"github.com/img2web/img2web/internal/platform/gate"
)

// Config bounds the work of a Processor.
type Config struct {
	// Memory is the bytes that running decodes may hold in all; 0 means 2 GiB.
	// An image that alone needs more is blog.TooLarge.
	Memory int64
	// Workers is the number of decodes at once; 0 means GOMAXPROCS.
	Workers int
	// Queue is the number of decodes that may wait for a worker; 0 means 64, or
	// four for each worker if that is more. One past it is blog.Unavailable.
	Queue int
}

// Processor turns uploads into photos. It is safe for concurrent use. Its
// methods neither change nor retain an upload, and refuse with a blog.Error.
type Processor struct {
	workers, memory, background *gate.Gate
	totalMemory                 int64
}

// NewProcessor returns a Processor, which needs no closing.
func NewProcessor(config Config) *Processor {
	const work = "with other images"
	workers, memory := int64(cmp.Or(config.Workers, runtime.GOMAXPROCS(0))), cmp.Or(config.Memory, 2<<30)
	return &Processor{
		workers:     gate.New(gate.Config{Work: work, Capacity: workers, Queue: cmp.Or(int64(config.Queue), max(64, 4*workers))}),
		memory:      gate.New(gate.Config{Work: work, Capacity: memory, Queue: workers}),
		background:  gate.New(gate.Config{Work: work, Capacity: max(1, workers/2)}),
		totalMemory: memory,
	}
}

// Recognize reports whether a file is in a format that Process reads, given
// its first 512 bytes.
func Recognize(head []byte) bool { return format.Recognize(head) }

// UnsupportedFormat names the format of a picture that Process does not read,
// such as "JPEG XL", given its first 512 bytes. It is "" for any other file.
func UnsupportedFormat(head []byte) string { return format.Unsupported(head) }

// Waiting returns the number of uploads that wait for their turn.
func (p *Processor) Waiting() int { return p.workers.Waiting() + p.memory.Waiting() }

// Process makes a photo of an upload. Equal uploads give equal photos, and a
// photo's Full.Data comes back as it is.
func (p *Processor) Process(ctx context.Context, upload []byte) (photo blog.Photo, err error) {
	err = p.withPixels(ctx, upload, fullSize, func(file *format.File, decoded image.Image) (err error) {
		photo, err = makePhoto(ctx, file, decoded)
		photo.About = about(file, len(upload))
		return err
	})
	return photo, err
}

// withPixels decodes an upload when its turn comes, and calls use within that
// turn. The pixels may be reduced, but not below what sizeFor gives for the file.
// Even a file that will be served as it is gets decoded, which proves it whole.
func (p *Processor) withPixels(
	ctx context.Context, upload []byte, sizeFor func(*format.File) image.Point, use func(*format.File, image.Image) error,
) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = blog.Causef(fmt.Errorf("panic: %v", cause), blog.DamagedImage, "the image could not be read; save a fresh copy and upload that")
		}
	}()

	if len(upload) > blog.MaxUploadBytes {
		return blog.Errorf(blog.TooLarge,
			"the image is over the limit of %d MiB; scale it down or save it as JPEG", blog.MaxUploadBytes>>20)
	}
	file, err := format.Parse(upload)
	if err != nil {
		return err
	}
	if file.Animated && file.StrippedBytes > blog.MaxPostBytes {
		return errLongAnimation
	}
	size := sizeFor(file)
	file.ReduceFor(size)
	turn, err := p.takeTurn(ctx, memoryFor(file, size))
	if err != nil {
		return err
	}
	defer turn.end()
	decoded, err := p.decode(ctx, file)
	if err != nil {
		return err
	}
	return use(file, decoded)
}
