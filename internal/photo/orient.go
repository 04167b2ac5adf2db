package photo

import (
	"image"

	"github.com/img2web/img2web/internal/photo/format"
)

// scaleAndTurn scales a normalized image to a size, which may be its own, and then turns it upright.
func scaleAndTurn(img image.Image, size image.Point, o format.Orientation) image.Image {
	switch {
	case img.Bounds().Size() != size:
		// Chroma is halved here because the JPEG encoder would do so anyway.
		img = resize(img, size, image.YCbCrSubsampleRatio420, o)
	case !o.Upright() && !turnsAsItIs(img):
		img = resize(img, size, image.YCbCrSubsampleRatio444, o)
	}
	if o.Upright() {
		return img
	}
	var ratio image.YCbCrSubsampleRatio
	if planar, ok := img.(*image.YCbCr); ok {
		ratio = planar.SubsampleRatio
	}
	out := newLike(img, o.Apply(size), ratio)
	sources := planesOf(img)
	for i, dst := range planesOf(out) {
		orientPlane(dst, sources[i], o)
	}
	return out
}

// turnsAsItIs reports whether shared chroma would stay with its luma, for which it must tile the image in squares.
func turnsAsItIs(img image.Image) bool {
	planar, ok := img.(*image.YCbCr)
	if !ok {
		return true
	}
	span, size := chromaSpans[planar.SubsampleRatio], planar.Rect.Size()
	return span.X == span.Y && size.X%span.X == 0 && size.Y%span.Y == 0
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
