// Package format reads image files. It tells from a file's structure what a
// decode would cost, strips the metadata from the formats that browsers show,
// and hides the quirks of each decoder.
package format

import (
	"bytes"
	"context"
	"fmt"
	"image"
)

// File is what is known about an image before its pixels are decoded. It
// refers to the bytes that it was parsed from.
type File struct {
	// Name is what people call the format, such as "JPEG".
	Name string
	// Size is that of the whole image, before Orientation is applied.
	Size        image.Point
	Orientation Orientation
	// Profile is the ICC profile of the decoded pixels, or nil for sRGB.
	Profile  []byte
	Lossless bool
	Animated bool

	// StrippedBytes is about the length of what Strip returns, and ContentType its
	// type. Both are zero unless every browser shows the file in its true colours,
	// and Strip can leave nothing else in it.
	StrippedBytes int
	ContentType   string

	// DecodeBytes estimates the most memory that Decode holds.
	DecodeBytes int64
	// MaxWorkers, if over 1, is how many workers Decode can keep busy. Each after the first holds WorkerBytes more.
	MaxWorkers  int
	WorkerBytes int64

	// Decode halves both sides so many times, of those that it can. Each quarters canvasBytes, a part of DecodeBytes.
	halvings, maxHalvings int
	canvasBytes           int64

	decode func(ctx context.Context, workers int) (image.Image, error)
	strip  func(ctx context.Context) (pieces, error)
	// metadata is nil for a format that has none.
	metadata func() metadataBlocks
}

type parser struct {
	name    string
	matches func(head []byte) bool
	parse   func(data []byte) (*File, error)
}

var parsers = []parser{
	{"JPEG", startsWith("\xff\xd8\xff"), parseJPEG},
	{"PNG", startsWith(pngSignature), parsePNG},
	{"GIF", startsWith("GIF87a", "GIF89a"), parseGIF},
	{"WebP", isWebP, parseWebP},
	{"AVIF", hasBrand("avif", "avis"), parseAVIF},
	{"HEIC", hasBrand("heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1"), parseHEIC},
	{"BMP", isBMP, parseBMP},
	{"TIFF", startsWith("II*\x00", "MM\x00*"), parseTIFF},
}

// Recognize reports whether a file that begins with head is in a known format.
func Recognize(head []byte) bool {
	_, ok := parserFor(head)
	return ok
}

// Parse reads the structure of an image file, and decodes no pixels. Its
// errors are blog.Errors.
func Parse(data []byte) (*File, error) {
	p, ok := parserFor(data)
	if !ok {
		return nil, unknownFormat(data)
	}
	file, err := p.parse(data)
	if err != nil {
		return nil, explain(p.name, err)
	}
	file.Name = p.name
	if file.Animated {
		file.Orientation = Orientation{} // Frames are never encoded again, so they cannot be turned.
	}
	return file, nil
}

// Decode returns the pixels, of the first frame if there are several. Its
// errors are blog.Errors.
func (f *File) Decode(ctx context.Context, workers int) (image.Image, error) {
	img, err := f.decode(ctx, workers)
	if err != nil {
		return nil, explain(f.Name, err)
	}
	if size := halved(f.Size, f.halvings); img.Bounds().Size() != size {
		return nil, explain(f.Name, fmt.Errorf("decoded %v pixels where the header says %v", img.Bounds().Size(), size))
	}
	return img, nil
}

// Strip returns the file with its own pixels and nothing else: no metadata, and
// nothing that a decoder passes over. It is for a file that has a ContentType and
// has been decoded, and may find damage in a later frame. Its errors are blog.Errors.
func (f *File) Strip(ctx context.Context) ([]byte, error) {
	stripped, err := f.strip(ctx)
	if err != nil {
		return nil, explain(f.Name, err)
	}
	return stripped.Bytes(), nil
}

func parserFor(head []byte) (parser, bool) {
	for _, p := range parsers {
		if p.matches(head) {
			return p, true
		}
	}
	return parser{}, false
}

func startsWith(signatures ...string) func([]byte) bool {
	return func(head []byte) bool {
		for _, signature := range signatures {
			if bytes.HasPrefix(head, []byte(signature)) {
				return true
			}
		}
		return false
	}
}
