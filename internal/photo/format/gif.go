package format

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/gif"
	"slices"
	"sync"
)

// The bytes that introduce a GIF's blocks, and the labels of its extensions.
const (
	gifExtension   = 0x21
	gifImage       = 0x2c
	gifTrailer     = 0x3b
	gifControl     = 0xf9
	gifApplication = 0xff
)

// gifFile is the parts of a GIF that are kept.
type gifFile struct {
	size   image.Point
	header []byte
	frames []gifFrame
	// closing is the extensions after the last frame.
	closing pieces
}

func parseGIF(data []byte) (*File, error) {
	g, err := splitGIF(data)
	if err != nil {
		return nil, err
	}
	mend := sync.OnceValue(g.mend)
	return &File{
		Size: g.size, Lossless: true, Animated: len(g.frames) > 1,
		StrippedBytes: g.join().Len(), ContentType: "image/gif",
		// Indices, de-interlaced indices and the copy in RGBA. Mending copies the coded data.
		DecodeBytes: area(g.size)*(2+4) + 2*int64(len(data)),
		strip: func() (pieces, error) {
			err := mend()
			return g.join(), err
		},
		decode: func(context.Context, int) (image.Image, error) {
			if err := mend(); err != nil {
				return nil, err
			}
			first := g.frames[0]
			still := pieces{g.header, first.control, first.descriptor, first.blocks, {gifTrailer}}
			return decodeFirstFrame(g.size, []frame{{first.bounds, still}}, gif.Decode)
		},
	}, nil
}

func splitGIF(data []byte) (*gifFile, error) {
	const signatureSize = len("GIF89a")
	c := &cursor{rest: data}
	c.take(signatureSize)
	g := &gifFile{size: image.Pt(c.little(2), c.little(2))}
	colours := gifColours(c.big(1))
	c.take(2 + 3*colours)
	header := c.since(data)
	if err := g.readBlocks(c, colours); err != nil {
		return nil, err
	}
	if len(g.frames) == 0 {
		return nil, errNoPixels
	}
	// The screen grows to hold the frames, as it does in a browser for the first.
	for _, f := range g.frames {
		g.size = image.Pt(max(g.size.X, f.bounds.Max.X), max(g.size.Y, f.bounds.Max.Y))
	}
	g.header = slices.Clone(header)
	binary.LittleEndian.PutUint16(g.header[signatureSize:], uint16(g.size.X))
	binary.LittleEndian.PutUint16(g.header[signatureSize+2:], uint16(g.size.Y))
	return g, checkSize(g.size, maxPixels)
}

// readBlocks stops, as browsers do, at the trailer or at whatever else is no block.
func (g *gifFile) readBlocks(c *cursor, colours int) error {
	var control []byte
	for parts := 0; c.more(); {
		switch start := c.rest; start[0] {
		case gifImage:
			f := readGIFFrame(c, colours)
			f.extensions, f.control = g.closing, control
			g.frames, g.closing, control = append(g.frames, f), nil, nil
			parts++
		case gifExtension:
			c.take(2)
			skipSubBlocks(c)
			if block := c.since(start); isGIFControl(block) || isGIFLoopCount(block) {
				g.closing = append(g.closing, block)
				parts++
				if isGIFControl(block) {
					control = block
				}
			}
		case 0: // Some encoders end a block twice.
			c.take(1)
		default:
			return nil
		}
		if parts > 2*maxParts {
			return errTooManyParts
		}
	}
	return c.err
}

// mend also finds the damage in later frames.
func (g *gifFile) mend() error {
	var pixels int64
	for i := range g.frames {
		if err := g.frames[i].mend(); err != nil {
			return err
		}
		if pixels += area(g.frames[i].bounds.Size()); pixels > maxFramePixels {
			break
		}
	}
	return nil
}

func (g *gifFile) join() pieces {
	file := pieces{g.header}
	for _, f := range g.frames {
		file = append(append(file, f.extensions...), f.descriptor, f.blocks)
	}
	return append(append(file, g.closing...), []byte{gifTrailer})
}

// gifColours returns the entries in the palette that a screen's or a frame's flags announce.
func gifColours(flags int) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 2 << (flags & 7)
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
