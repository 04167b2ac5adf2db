package photo

import (
	"image"

	"github.com/img2web/img2web/internal/photo/format"
)

// orient turns a normalized image upright.
func orient(img image.Image, o format.Orientation) image.Image {
	if o.Upright() {
		return img
	}
	size, ratio := img.Bounds().Size(), image.YCbCrSubsampleRatio444
	if planar, ok := img.(*image.YCbCr); ok && planar.SubsampleRatio != ratio {
		// Shared chroma stays with its luma only if it tiles the image in squares.
		if planar.SubsampleRatio == image.YCbCrSubsampleRatio420 && size.X%2 == 0 && size.Y%2 == 0 {
			ratio = planar.SubsampleRatio
		} else {
			img = resize(img, size, ratio)
		}
	}
	out := newLike(img, o.Apply(size), ratio)
	sources := planesOf(img)
	for i, dst := range planesOf(out) {
		orientPlane(dst, sources[i], o)
	}
	return out
}

func orientPlane(dst, src plane, o format.Orientation) {
	// Where in src the first sample of dst is, and how far one step in dst moves there.
	origin, right, down := 0, src.channels, src.stride
	if o.Transpose {
		right, down = down, right
	}
	if o.FlipX {
		origin, right = origin+(dst.size.X-1)*right, -right
	}
	if o.FlipY {
		origin, down = origin+(dst.size.Y-1)*down, -down
	}
	for y := range dst.size.Y {
		row := dst.row(y)
		for channel := range dst.channels {
			for x, at := channel, origin+y*down+channel; x < len(row); x, at = x+dst.channels, at+right {
				row[x] = src.pix[at]
			}
		}
	}
}
