package format

import (
	"image"
	"image/color"

	"github.com/img2web/img2web/internal/photo/isolate"
)

// signalMatrix is the colour of a sample of zeros, and what a step in luma or in chroma adds to it.
type signalMatrix struct{ zero, y, cb, cr rgb }

func (v videoCoding) signalMatrix() signalMatrix {
	signal := func(y, cb, cr float64) rgb {
		red, green, blue := v.toRGB(y, cb-128, cr-128)
		if v.matrix == identityMatrix {
			red, green, blue = v.level(cr), v.level(y), v.level(cb)
		}
		return rgb{float32(red), float32(green), float32(blue)}.times(1.0 / 255)
	}
	zero := signal(0, 0, 0)
	step := func(y, cb, cr float64) rgb {
		return signal(255*y, 255*cb, 255*cr).plus(zero.times(-1)).times(1.0 / 255)
	}
	return signalMatrix{zero, step(1, 0, 0), step(0, 1, 0), step(0, 0, 1)}
}

// exactSample adds the fraction, if there is one. HDR's curves are so steep that 8 bits show as bands.
func exactSample(samples, fractions []byte, at int) float32 {
	if fractions == nil {
		return float32(samples[at])
	}
	return float32(samples[at]) + float32(fractions[at])/256
}

// toneMapPlanes rewrites the samples of img in place, as sRGB in JPEG's coding.
func (v videoCoding) toneMapPlanes(img *image.YCbCr, fractions isolate.Fractions) {
	m, matrix, span := v.toneMap(), v.signalMatrix(), chromaSpans[img.SubsampleRatio]
	for top := 0; top < img.Rect.Max.Y; top += span.Y {
		for left := 0; left < img.Rect.Max.X; left += span.X {
			// These pixels share their chroma, before and after.
			shared, cb, cr, count := img.COffset(left, top), 0, 0, 0
			tint := matrix.zero.
				plus(matrix.cb.times(exactSample(img.Cb, fractions.Cb, shared))).
				plus(matrix.cr.times(exactSample(img.Cr, fractions.Cr, shared)))
			for y := top; y < min(top+span.Y, img.Rect.Max.Y); y++ {
				for x := left; x < min(left+span.X, img.Rect.Max.X); x++ {
					at := y*img.YStride + x
					signal := tint.plus(matrix.y.times(exactSample(img.Y, fractions.Y, at)))
					luma, ownCb, ownCr := color.RGBToYCbCr(m.apply(signal).bytes())
					img.Y[at], cb, cr, count = luma, cb+int(ownCb), cr+int(ownCr), count+1
				}
			}
			img.Cb[shared], img.Cr[shared] = byte((cb+count/2)/count), byte((cr+count/2)/count)
		}
	}
}

// toneMapGrey rewrites full-range samples in place.
func (v videoCoding) toneMapGrey(img *image.Gray) {
	m := v.toneMap()
	for i, level := range img.Pix {
		_, img.Pix[i], _ = m.apply(rgb{1, 1, 1}.times(float32(level) / 255)).bytes()
	}
}

// toneMapped returns a copy of img in sRGB.
func (v videoCoding) toneMapped(img image.RGBA64Image) *image.RGBA {
	m, out := v.toneMap(), image.NewRGBA(img.Bounds())
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			c := img.RGBA64At(x, y) // It is premultiplied, and the curves are for the colour itself.
			signal := rgb{float32(c.R), float32(c.G), float32(c.B)}.times(1 / float32(max(c.A, 1)))
			opacity := byte(c.A >> 8)
			r, g, b := m.apply(signal).times(float32(opacity) / 255).bytes()
			out.SetRGBA(x, y, color.RGBA{r, g, b, opacity})
		}
	}
	return out
}
