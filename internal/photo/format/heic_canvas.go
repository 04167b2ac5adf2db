package format

import (
	"image"
)

var chromaSpans = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
}

func blankLike(tile image.Image, size image.Point) image.Image {
	if planar, ok := tile.(*image.YCbCr); ok {
		return image.NewYCbCr(image.Rectangle{Max: size}, planar.SubsampleRatio)
	}
	return image.NewGray(image.Rectangle{Max: size})
}

// paste lays a tile on a canvas that is so many halvings smaller than the picture, in which the tile has bounds.
func paste(canvas, tile image.Image, bounds image.Rectangle, halvings int) error {
	switch to := canvas.(type) {
	case *image.Gray:
		if from, ok := tile.(*image.Gray); ok {
			average(samples{to.Pix, to.Stride}, samples{from.Pix, from.Stride}, bounds, halvings)
			return nil
		}
	case *image.YCbCr:
		if from, ok := tile.(*image.YCbCr); ok && from.SubsampleRatio == to.SubsampleRatio {
			span := chromaSpans[to.SubsampleRatio]
			chroma := image.Rect(
				ceilDiv(bounds.Min.X, span.X), ceilDiv(bounds.Min.Y, span.Y), ceilDiv(bounds.Max.X, span.X), ceilDiv(bounds.Max.Y, span.Y))
			average(samples{to.Y, to.YStride}, samples{from.Y, from.YStride}, bounds, halvings)
			average(samples{to.Cb, to.CStride}, samples{from.Cb, from.CStride}, chroma, halvings)
			average(samples{to.Cr, to.CStride}, samples{from.Cr, from.CStride}, chroma, halvings)
			return nil
		}
	}
	return unsupportedError("tiles of different colour formats")
}
