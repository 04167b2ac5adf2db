package format

import (
	"bytes"
	"image"
	"image/draw"
	"slices"
)

// isAlpha tells transparency from the other auxiliary images, by MPEG's name for it or by HEVC's.
func (it *item) isAlpha() bool {
	kind := findChunk(it.properties, "auxC")
	return bytes.Contains(kind, []byte("auxiliary:alpha")) || bytes.Contains(kind, []byte("hevc:2015:auxid:1\x00"))
}

// alpha returns the item that holds an image's transparency, or nil.
func (it *item) alpha() *item {
	if i := slices.IndexFunc(it.auxiliaries, (*item).isAlpha); i >= 0 {
		return it.auxiliaries[i]
	}
	return nil
}

// withAlpha joins colours and their transparency, which is stretched to their size.
func withAlpha(colours, alpha image.Image, premultiplied bool) *image.RGBA {
	mask, ok := alpha.(*image.Gray)
	if !ok { // Some encoders add blank chroma.
		planar := alpha.(*image.YCbCr)
		mask = &image.Gray{Pix: planar.Y, Stride: planar.YStride, Rect: planar.Rect}
	}

	joined := image.NewRGBA(colours.Bounds())
	draw.Draw(joined, joined.Rect, colours, image.Point{}, draw.Src)
	size, maskSize := joined.Rect.Size(), mask.Rect.Size()
	for y := range size.Y {
		opacities := mask.Pix[y*maskSize.Y/size.Y*mask.Stride:]
		for x := range size.X {
			pixel, opacity := joined.Pix[joined.PixOffset(x, y):][:4], opacities[x*maskSize.X/size.X]
			for i, value := range pixel {
				if premultiplied {
					pixel[i] = min(value, opacity)
				} else {
					pixel[i] = byte((int(value)*int(opacity) + 127) / 255)
				}
			}
		}
	}
	return joined
}
