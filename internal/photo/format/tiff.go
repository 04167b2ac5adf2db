package format

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"

	"golang.org/x/image/tiff"

	"github.com/img2web/img2web/internal/photo/profile"
)

// Values of TIFF tags.
const (
	tiffGroup3, tiffGroup4, tiffOldJPEG, tiffJPEG = 3, 4, 6, 7
	tiffWhiteIsZero, tiffRGB                      = 0, 2
)

func parseTIFF(data []byte) (*File, error) {
	tags := firstDirectory(data)
	if feature := unsupportedTIFFFeature(tags); feature != "" {
		return nil, unsupportedError(feature)
	}
	config, err := tiff.DecodeConfig(bytes.NewReader(data))
	// A directory that is whole and has its size is a layout that the decoder lacks, whatever it says.
	if refusal, ok := errors.AsType[tiff.FormatError](err); ok && tags.entries != nil && tags.number(tagWidth) > 0 {
		return nil, tiff.UnsupportedError(refusal)
	}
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
		decode:      func(context.Context, int) (image.Image, error) { return decodeTIFF(data, tags) },
	}
	blocks := metadataBlocks{exif: data, xmp: tags.value(tagXMP), iptc: tags.value(tagIPTC)}
	file.Orientation, file.metadata = exifOrientation(data), blocks.found
	return file, checkSize(size, maxPixels)
}

// unsupportedTIFFFeature names what the decoder would call damage, or show wrongly.
func unsupportedTIFFFeature(tags directory) string {
	const reducedResolution, separatePlanes, lowBitFirst = 1, 2, 2
	const twoDimensional, uncompressed = 1, 2
	compression, samples := tags.number(tagCompression), tags.number(tagSamples)
	switch {
	case tags.number(tagSubfileType)&reducedResolution != 0: // A raw file's first image is a small preview.
		return "a camera's raw data"
	case compression == tiffOldJPEG || compression == tiffJPEG:
		return "JPEG compression"
	case compression == tiffGroup3 && tags.number(tagFaxOptions)&twoDimensional != 0:
		return "two-dimensional Group 3 fax coding"
	case compression == tiffGroup3 && tags.number(tagFaxOptions)&uncompressed != 0:
		return "Group 3 fax coding with uncompressed rows"
	case samples > 1 && tags.number(tagPlanar) == separatePlanes:
		return "a planar layout, with each colour stored apart"
	case tags.number(tagPhotometric) == tiffRGB && samples == 4 && tags.number(tagExtraSamples) == 0:
		return "a fourth channel that is not alpha"
	case tags.number(tagPhotometric) == tiffRGB && samples > 4:
		return "more than four channels"
	case tags.number(tagFillOrder) == lowBitFirst && !isFax(tags):
		return "bytes with their lowest bit first"
	}
	return ""
}

func isFax(tags directory) bool {
	return tags.number(tagCompression) == tiffGroup3 || tags.number(tagCompression) == tiffGroup4
}

func decodeTIFF(data []byte, tags directory) (image.Image, error) {
	img, err := tiff.Decode(bytes.NewReader(data))
	// Fax rows may be padded, with or without a tag that says so, and the decoder takes padding for damage.
	if err != nil && tags.number(tagCompression) == tiffGroup3 && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, unsupportedError("a variant of Group 3 fax coding")
	}
	if err != nil {
		return img, err
	}
	if !isFax(tags) || tags.number(tagPhotometric) == tiffWhiteIsZero {
		return img, nil
	}
	// A fax's "white" runs are zeros, which the decoder always shows as white.
	switch img := img.(type) {
	case *image.Gray:
		for i := range img.Pix {
			img.Pix[i] ^= 0xff
		}
	case *image.Paletted:
		slices.Reverse(img.Palette)
	}
	return img, nil
}
