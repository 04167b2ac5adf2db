package format

import (
	"image"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	maxPixels = 110_000_000
	// maxReducedPixels is for a baseline JPEG and a tiled HEIC, which are reduced as they are decoded.
	maxReducedPixels = 210_000_000
	// maxWholePixels is for an AVIF and for one tile of a HEIC, whose decoders need several times the memory.
	maxWholePixels = 50_000_000
	// maxCodedPixels allows for their padding to whole blocks.
	maxCodedPixels = maxWholePixels + maxWholePixels/50
	// maxFramePixels bounds the frames of an animation together, since each is decoded.
	maxFramePixels = 1_000_000_000
	// maxSide is the longest side that libjpeg, and so a browser, reads.
	maxSide = 65_500
	// maxParts bounds the segments, chunks, boxes or frames of a file, since
	// each costs memory before the decode is admitted.
	maxParts = 50_000
)

// isolatedTimeout bounds the decode of a HEIC or AVIF, for each maxWholePixels.
const isolatedTimeout = 2 * time.Minute

var errTooManyParts = blog.Errorf(blog.TooLarge,
	"the image has more than %d frames or chunks; shorten it, or save a fresh copy", maxParts)

var errTooManyFrames = blog.Errorf(blog.TooLarge,
	"the frames of the animation come to more than %d million pixels; shorten it or scale it down", maxFramePixels/1_000_000)

func checkSize(size image.Point, limit int64) error {
	switch {
	case size.X <= 0 || size.Y <= 0:
		return errNoPixels
	case size.X > maxSide || size.Y > maxSide:
		return blog.Errorf(blog.TooLarge,
			"the image is %d×%d pixels, and no side may exceed %d; scale it down", size.X, size.Y, maxSide)
	case area(size) > limit:
		return blog.Errorf(blog.TooLarge,
			"the image is %d×%d pixels, over the limit of %d million; scale it down", size.X, size.Y, limit/1_000_000)
	}
	return nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
