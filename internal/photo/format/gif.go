package format

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
)

// The bytes that introduce a GIF's blocks, and the labels of its extensions.
const (
	gifExtension   = 0x21
	gifImage       = 0x2c
	gifTrailer     = 0x3b
	gifControl     = 0xf9
	gifApplication = 0xff
)

func parseGIF(data []byte) (*File, error) {
	c := &cursor{rest: data}
	c.take(len("GIF89a"))
	file := &File{Size: image.Pt(c.little(2), c.little(2)), Lossless: true, ContentType: "image/gif"}
	if err := checkSize(file.Size, maxPixels); err != nil {
		return nil, err
	}
	file.DecodeBytes = area(file.Size) * (2 + 4) // Indices, de-interlaced indices, and the copy in RGBA.
	flags := c.big(1)
	c.take(2 + gifPaletteSize(flags))
	header, trailer := c.since(data), []byte{gifTrailer}

	file.Stripped = Pieces{header}
	var frames []frame
	var control []byte
	// Browsers play a file that lacks only its trailer.
	for c.more() && c.rest[0] != gifTrailer {
		if len(file.Stripped) > 2*maxParts {
			return nil, errTooManyParts
		}
		start := c.rest
		switch introducer := c.big(1); introducer {
		case gifImage:
			bounds := readGIFImage(c)
			frames = append(frames, frame{bounds, Pieces{header, control, c.since(start), trailer}})
			file.Stripped = append(file.Stripped, c.since(start))
			control = nil
		case gifExtension:
			label := c.big(1)
			skipSubBlocks(c)
			if block := c.since(start); isGIFControl(block) || isGIFLoopCount(block) {
				file.Stripped = append(file.Stripped, block)
				if label == gifControl {
					control = block
				}
			}
		case 0: // Some encoders end a block twice.
		default:
			return nil, fmt.Errorf("unknown block %#x", introducer)
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	file.Stripped = append(file.Stripped, trailer)
	file.Animated = len(frames) > 1
	return file, file.setFrames(frames, gif.Decode)
}

func readGIFImage(c *cursor) image.Rectangle {
	bounds := rectAt(c.little(2), c.little(2), image.Pt(c.little(2), c.little(2)))
	c.take(gifPaletteSize(c.big(1)) + 1) // The palette, then the LZW code size.
	skipSubBlocks(c)
	return bounds
}

func gifPaletteSize(flags int) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

func skipSubBlocks(c *cursor) {
	for size := c.big(1); size > 0; size = c.big(1) {
		c.take(size)
	}
}

// isGIFControl recognises a frame's delay, disposal and transparent colour.
func isGIFControl(block []byte) bool {
	return len(block) == 8 && block[1] == gifControl && block[2] == 4
}

func isGIFLoopCount(block []byte) bool {
	return len(block) == 19 && block[1] == gifApplication &&
		(bytes.HasPrefix(block[2:], []byte("\x0bNETSCAPE2.0\x03\x01")) ||
			bytes.HasPrefix(block[2:], []byte("\x0bANIMEXTS1.0\x03\x01")))
}
