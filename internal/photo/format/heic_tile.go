package format

import (
	"context"
	"errors"
	"image"
	"image/color"

	"github.com/img2web/img2web/internal/photo/isolate"
)

// tile is one coded picture of a HEIC. Its bounds are the part of the whole image that it fills.
type tile struct {
	*item
	bounds image.Rectangle
	stream hevcStream
}

func (it *item) hevcConfig() []byte { return findChunk(it.properties, "hvcC") }

func (it *item) hevcUnits() [][]byte {
	if len(it.extents) == 1 {
		return splitHEVC(it.hevcConfig(), it.data)
	}
	return splitHEVC(it.hevcConfig(), it.extents.Bytes())
}

func (t tile) decode(ctx context.Context) (image.Image, error) {
	return isolate.DecodeHEVC(ctx, isolate.HEVCImage{
		Size: t.stream.visible, Config: [hevcConfigSize]byte(t.hevcConfig()), Units: t.hevcUnits(),
	})
}

// finish checks what decode returned, and makes its samples mean what Go's types take them to.
func (t tile) finish(decoded image.Image, coding videoCoding) (image.Image, error) {
	if !(image.Rectangle{Max: t.bounds.Size()}).In(decoded.Bounds()) {
		return nil, errors.New("a tile is smaller than it declares")
	}
	var fractions isolate.Fractions
	if deep, ok := decoded.(*isolate.DeepImage); ok {
		decoded, fractions = deep.YCbCr, deep.Fractions
	}
	switch img := decoded.(type) {
	case *image.YCbCr:
		if hasGaps(img, t.bounds.Size()) {
			return nil, errors.New("the coded data is corrupt")
		}
		if coding.isHDR() {
			coding.toneMapPlanes(img, fractions)
		} else {
			coding.toJPEGCoding(img)
		}
	case *image.Gray:
		coding.toFullRange(img)
		if coding.isHDR() {
			coding.toneMapGrey(img)
		}
	}
	return decoded, nil
}

// hasGaps reports whether the decoder gave up part-way, which it does without
// an error. The blocks that it never reached are all zero, and no colour is.
func hasGaps(tile *image.YCbCr, size image.Point) bool {
	const smallestBlock = 8
	for y := 0; y < size.Y; y += smallestBlock {
		for x := 0; x < size.X; x += smallestBlock {
			if tile.YCbCrAt(x, y) == (color.YCbCr{}) {
				return true
			}
		}
	}
	return false
}
