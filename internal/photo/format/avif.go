package format

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"

	"github.com/gen2brain/avif"
)

func parseAVIF(data []byte) (*File, error) {
	img, err := readHEIFImage(data, "av01")
	if err != nil {
		return nil, err
	}
	for _, aux := range img.primary.auxiliaries {
		alpha := bytes.Contains(findChunk(aux.properties, "auxC"), []byte("auxiliary:alpha"))
		if size := aux.declaredSize(); alpha && size != (image.Point{}) && size != img.stored.Size() {
			return nil, unsupportedError("alpha of another size than its colours")
		}
	}
	pixelBytes := int64(80)
	const highBitDepth = 0x40
	if config := img.property("av1C", ""); config.big(3)&highBitDepth != 0 {
		pixelBytes = 160
	}
	img.DecodeBytes = wasmBytes(data) + img.pixels*pixelBytes
	img.decode = func(ctx context.Context) (image.Image, error) {
		// With this brand, a sequence decodes to its cover image alone.
		decoded, err := decodeIsolated(ctx, "avif", withMajorBrand(data, "avif"))
		if err != nil {
			return nil, err
		}
		return img.cropped(decoded)
	}
	return &img.File, nil
}

func decodeAVIF(r io.Reader) (image.Image, error) {
	all, err := avif.DecodeAll(r)
	if err != nil {
		return nil, err
	}
	// Corrupt data gives a blank picture and no error. The one sign of
	// success is that a still has been given its duration of a second.
	if len(all.Image) != 1 || all.Delay[0] != 1 {
		return nil, errors.New("the coded data is corrupt")
	}
	return all.Image[0], nil
}

// wasmBytes is what a WebAssembly decoder holds besides pixels: its own state, and copies of the file.
func wasmBytes(data []byte) int64 { return 32<<20 + 6*int64(len(data)) }

func withMajorBrand(data []byte, brand string) []byte {
	const brandAt = 8
	branded := bytes.Clone(data)
	copy(branded[brandAt:], brand)
	return branded
}
