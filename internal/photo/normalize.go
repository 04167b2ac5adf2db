package photo

import (
	"image"
	"image/draw"
)

// normalize returns img as one of the types that the later steps work on:
// YCbCr, Gray, CMYK or RGBA. RGBA is premultiplied, so the colour hidden in a
// transparent pixel cannot bleed into its neighbours. It may reuse img's memory.
func normalize(img image.Image) image.Image {
	var out draw.Image
	switch img := img.(type) {
	case *image.YCbCr, *image.Gray, *image.CMYK, *image.RGBA:
		return img
	case *image.Gray16:
		out = image.NewGray(img.Rect)
	case *image.NRGBA:
		out = &image.RGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}
	default:
		out = image.NewRGBA(img.Bounds())
	}
	draw.Draw(out, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return out
}
