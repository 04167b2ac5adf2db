package format

import (
	"bytes"
	"context"
	"image"
	"image/color"

	"golang.org/x/image/tiff"

	"github.com/img2web/img2web/internal/photo/profile"
)

func parseTIFF(data []byte) (*File, error) {
	const oldJPEG, newJPEG, reducedResolution = 6, 7, 1
	tags := firstDirectory(data)
	// A camera's raw file is a TIFF whose first image is a small preview.
	if tags.number(tagSubfileType)&reducedResolution != 0 {
		return nil, unsupportedError("a camera's raw data")
	}
	if compression := tags.number(tagCompression); compression == oldJPEG || compression == newJPEG {
		return nil, unsupportedError("JPEG compression")
	}
	config, err := tiff.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixelBytes := int64(4)
	if config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model {
		pixelBytes = 8
	}
	size := image.Pt(config.Width, config.Height)
	file := &File{
		Size:     size,
		Profile:  profile.Clean(tags.value(tagProfile)),
		Lossless: true,
		// The pixels, a growing buffer for a strip that may hold them all, and the copy in RGBA.
		DecodeBytes: area(size) * (3*pixelBytes + 4),
		decode:      func(context.Context) (image.Image, error) { return tiff.Decode(bytes.NewReader(data)) },
	}
	file.Orientation, file.TakenAt = readEXIF(data)
	return file, checkSize(size, maxPixels)
}
