package photo

import (
	"fmt"
	"image"
)

// plane is a view of an image's samples. Working on a JPEG's luma and chroma
// as they are stored takes less than half the work of converting to RGBA.
type plane struct {
	pix              []byte
	stride, channels int
	size             image.Point
	// span is how many pixels of the image one sample covers.
	span image.Point
}

var chromaSpans = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1},
	image.YCbCrSubsampleRatio410: {4, 2},
}

func (p plane) row(y int) []byte { return p.pix[y*p.stride:][:p.size.X*p.channels] }

// planesOf returns the planes of a normalized image.
func planesOf(img image.Image) []plane {
	size, whole := img.Bounds().Size(), image.Pt(1, 1)
	switch img := img.(type) {
	case *image.YCbCr:
		span := chromaSpans[img.SubsampleRatio]
		chroma := image.Pt((size.X+span.X-1)/span.X, (size.Y+span.Y-1)/span.Y)
		return []plane{
			{img.Y, img.YStride, 1, size, whole},
			{img.Cb, img.CStride, 1, chroma, span},
			{img.Cr, img.CStride, 1, chroma, span},
		}
	case *image.Gray:
		return []plane{{img.Pix, img.Stride, 1, size, whole}}
	case *image.CMYK:
		return []plane{{img.Pix, img.Stride, 4, size, whole}}
	case *image.RGBA:
		return []plane{{img.Pix, img.Stride, 4, size, whole}}
	}
	panic(fmt.Sprintf("photo: %T is not normalized", img))
}

// newLike returns a blank image of the type of a normalized one. The ratio applies to YCbCr.
func newLike(img image.Image, size image.Point, ratio image.YCbCrSubsampleRatio) image.Image {
	rect := image.Rectangle{Max: size}
	switch img.(type) {
	case *image.YCbCr:
		return image.NewYCbCr(rect, ratio)
	case *image.Gray:
		return image.NewGray(rect)
	case *image.CMYK:
		return image.NewCMYK(rect)
	}
	return image.NewRGBA(rect)
}
