package format

import (
	"bytes"
	"context"
	"image"

	"github.com/img2web/img2web/internal/photo/isolate"
)

func parseAVIF(data []byte) (*File, error) {
	img, err := readHEIFImage(data, "av01", maxWholePixels)
	if err != nil {
		return nil, err
	}
	for _, aux := range img.primary.auxiliaries {
		if size := aux.declaredSize(); aux.isAlpha() && size != (image.Point{}) && size != img.stored.Size() {
			return nil, unsupportedError("alpha of another size than its colours")
		}
	}
	pixels, err := img.codedPixels()
	if err != nil {
		return nil, err
	}
	pixelBytes := int64(80)
	const highBitDepth = 0x40
	if config := img.primary.property("av1C", ""); config.big(3)&highBitDepth != 0 {
		pixelBytes = 160
	}
	img.DecodeBytes = wasmBytes(len(data)) + max(pixels, area(img.stored.Size()))*pixelBytes
	coding := img.primary.coding(defaultCoding)
	if coding.isHDR() {
		img.Profile = nil
	}
	img.decode = func(ctx context.Context, _ int) (image.Image, error) {
		ctx, cancel := context.WithTimeout(ctx, isolatedTimeout)
		defer cancel()
		// With this brand, a sequence decodes to its cover image alone.
		decoded, err := isolate.DecodeAVIF(ctx, withMajorBrand(data, "avif"))
		if err != nil {
			return nil, err
		}
		if coding.isHDR() {
			decoded = coding.toneMapped(decoded.(image.RGBA64Image))
		}
		return img.cropped(decoded)
	}
	return &img.File, nil
}

// wasmBytes is what a WebAssembly decoder holds besides pixels: its own state, and copies of its input.
func wasmBytes(input int) int64 { return 48<<20 + 6*int64(input) }

func withMajorBrand(data []byte, brand string) []byte {
	const brandAt = 8
	branded := bytes.Clone(data)
	copy(branded[brandAt:], brand)
	return branded
}
