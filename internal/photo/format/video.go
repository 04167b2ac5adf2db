package format

import (
	"cmp"
	"image"
	"image/color"
	"math"
)

// videoCoding says what the YCbCr samples of a video codec mean. Go's image
// types assume JPEG's meaning, full range and BT.601, and show any other
// washed out or tinted.
type videoCoding struct {
	fullRange bool
	// These are code points of ITU-T H.273.
	primaries, transfer, matrix int
}

// Matrices that have no weights. With the first, the planes are green, blue and red.
const identityMatrix, unspecifiedMatrix = 0, 2

// defaultCoding is limited range and BT.601: that of lossy WebP, and of a stream that does not say.
var defaultCoding = videoCoding{matrix: unspecifiedMatrix}

// lumaWeights are the shares of red and blue in luma.
type lumaWeights struct{ red, blue float64 }

var (
	bt601         = lumaWeights{0.299, 0.114}
	otherMatrices = map[int]lumaWeights{1: {0.2126, 0.0722}, 9: {0.2627, 0.0593}}
)

// level returns luma in the full range.
func (v videoCoding) level(y float64) float64 {
	if v.fullRange {
		return y
	}
	return (y - 16) * 255 / 219
}

// toRGB returns the colour of a sample whose chroma is centred on zero.
func (v videoCoding) toRGB(y, cb, cr float64) (red, green, blue float64) {
	if y = v.level(y); !v.fullRange {
		cb, cr = cb*255/224, cr*255/224
	}
	from := cmp.Or(otherMatrices[v.matrix], bt601)
	red, blue = y+2*(1-from.red)*cr, y+2*(1-from.blue)*cb
	return red, (y - from.red*red - from.blue*blue) / (1 - from.red - from.blue), blue
}

// convert returns JPEG's luma and chroma for such a sample.
func (v videoCoding) convert(y, cb, cr float64) (float64, float64, float64) {
	red, green, blue := v.toRGB(y, cb, cr)
	y = bt601.red*red + (1-bt601.red-bt601.blue)*green + bt601.blue*blue
	return y, (blue - y) / (2 * (1 - bt601.blue)), (red - y) / (2 * (1 - bt601.red))
}

// toFullRange rewrites the samples of img in place.
func (v videoCoding) toFullRange(img *image.Gray) {
	var levels [256]byte
	for i := range levels {
		levels[i] = fromFixed(toFixed(v.level(float64(i))))
	}
	for i, level := range img.Pix {
		img.Pix[i] = levels[level]
	}
}

// toJPEGCoding rewrites the samples of img in place.
func (v videoCoding) toJPEGCoding(img *image.YCbCr) {
	if v.matrix == identityMatrix && img.SubsampleRatio == image.YCbCrSubsampleRatio444 {
		for i := range img.Y {
			img.Y[i], img.Cb[i], img.Cr[i] = color.RGBToYCbCr(img.Cr[i], img.Y[i], img.Cb[i])
		}
		return
	}
	if _, other := otherMatrices[v.matrix]; v.fullRange && !other {
		return
	}
	// The conversion is affine, so each output is a sum of one table entry per input.
	type share struct{ y, cb, cr int32 }
	var ofY, ofCb, ofCr [256]share
	black, _, _ := v.convert(0, 0, 0)
	for i := range 256 {
		y, _, _ := v.convert(float64(i), 0, 0)
		ofY[i].y = toFixed(y)
		y, cb, cr := v.convert(0, float64(i-128), 0)
		ofCb[i] = share{toFixed(y - black), toFixed(cb + 128), toFixed(cr)}
		y, cb, cr = v.convert(0, 0, float64(i-128))
		ofCr[i] = share{toFixed(y - black), toFixed(cb), toFixed(cr + 128)}
	}
	for y := range img.Rect.Dy() {
		row := img.Y[y*img.YStride:][:img.Rect.Dx()]
		for x, luma := range row {
			c := img.COffset(x, y)
			row[x] = fromFixed(ofY[luma].y + ofCb[img.Cb[c]].y + ofCr[img.Cr[c]].y)
		}
	}
	for i := range img.Cb {
		b, r := ofCb[img.Cb[i]], ofCr[img.Cr[i]]
		img.Cb[i], img.Cr[i] = fromFixed(b.cb+r.cb), fromFixed(b.cr+r.cr)
	}
}

func toFixed(v float64) int32 { return int32(math.Round(v * 256)) }

func fromFixed(v int32) byte { return byte(min(max((v+128)>>8, 0), 255)) }
