package photo

import (
	"image"
	"math"

	"github.com/img2web/img2web/internal/photo/format"
)

// shrink scales a normalized image down to at most so many pixels.
func shrink(img image.Image, pixels int) image.Image {
	return scaleAndTurn(img, sizeWithin(img.Bounds().Size(), pixels), format.Orientation{})
}

// sizeWithin returns size, or else the largest of the same shape that has at most so many pixels.
func sizeWithin(size image.Point, pixels int) image.Point {
	if area(size) <= pixels {
		return size
	}
	if size.X < size.Y {
		wide := sizeWithin(image.Pt(size.Y, size.X), pixels)
		return image.Pt(wide.Y, wide.X)
	}
	// The short side is rounded first, since a pixel of it changes the shape more.
	height := max(1, int(math.Sqrt(float64(pixels)*float64(size.Y)/float64(size.X))))
	width := int(math.Round(float64(height) * float64(size.X) / float64(size.Y)))
	return image.Pt(min(width, pixels/height), height)
}

// resize lays out shared chroma so that it stays with its luma when the result is turned by next.
func resize(img image.Image, size image.Point, ratio image.YCbCrSubsampleRatio, next format.Orientation) image.Image {
	flipX, flipY := next.FlipX, next.FlipY
	if next.Transpose {
		flipX, flipY = flipY, flipX
	}
	out := newLike(img, size, ratio)
	from, sources := img.Bounds().Size(), planesOf(img)
	for i, dst := range planesOf(out) {
		src := sources[i]
		stepX := float64(from.X*dst.span.X) / float64(size.X*src.span.X)
		stepY := float64(from.Y*dst.span.Y) / float64(size.Y*src.span.Y)
		across := newKernel(dst.size.X, src.size.X, stepX, overhang(size.X, dst.span.X, flipX))
		down := newKernel(dst.size.Y, src.size.Y, stepY, overhang(size.Y, dst.span.Y, flipY))
		resample(dst, src, across, down)
	}
	if rgba, ok := out.(*image.RGBA); ok {
		limitToAlpha(rgba.Pix)
	}
	return out
}

// overhang is how much of its first sample lies outside an axis. Samples that do
// not divide it overhang its end, which before a flip is its beginning.
func overhang(pixels, span int, flipped bool) float64 {
	if !flipped {
		return 0
	}
	return float64((span-pixels%span)%span) / float64(span)
}

// limitToAlpha undoes the filter's overshoot at the edge of transparency, where
// a colour above its alpha would wrap around when it is divided by it.
func limitToAlpha(pix []byte) {
	for ; len(pix) >= 4; pix = pix[4:] {
		if alpha := pix[3]; alpha != 0xff {
			pix[0], pix[1], pix[2] = min(pix[0], alpha), min(pix[1], alpha), min(pix[2], alpha)
		}
	}
}
