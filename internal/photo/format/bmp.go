package format

import (
	"bytes"
	"context"
	"image"
	"slices"

	"golang.org/x/image/bmp"
)

const bmpFileHeaderSize = 14

// isBMP checks the size of the second header too, since any text may begin with "BM".
func isBMP(head []byte) bool {
	c := cursor{rest: head}
	return bytes.HasPrefix(c.take(bmpFileHeaderSize), []byte("BM")) &&
		slices.Contains([]int{12, 40, 52, 56, 64, 108, 124}, c.little(4))
}

func parseBMP(data []byte) (*File, error) {
	const compressionAt, rle8, rle4 = bmpFileHeaderSize + 16, 1, 2
	c := cursor{rest: data}
	c.take(compressionAt)
	if compression := c.little(4); compression == rle8 || compression == rle4 {
		return nil, unsupportedError("run-length compression")
	}
	config, err := bmp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := image.Pt(config.Width, config.Height)
	return &File{
		Size:        size,
		Lossless:    true,
		DecodeBytes: area(size) * (4 + 4), // The pixels, and the copy in RGBA.
		decode:      func(context.Context, int) (image.Image, error) { return bmp.Decode(bytes.NewReader(data)) },
	}, checkSize(size, maxPixels)
}
