package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"image/gif"
	"slices"
)

// The bytes that introduce a GIF's blocks, and the labels of its extensions.
const (
	gifExtension   = 0x21
	gifImage       = 0x2c
	gifTrailer     = 0x3b
	gifControl     = 0xf9
	gifApplication = 0xff
)

const gifXMPPrefix = "\x21\xff\x0bXMP DataXMP"

// gifFile is the parts of a GIF that are kept.
type gifFile struct {
	// extent is the screen and whatever overhangs it.
	size, extent image.Point
	// header is what comes before the palette, and loop the extension that repeats the frames.
	header, palette, loop []byte
	// xmp is not kept. It begins with the packet.
	xmp    []byte
	frames []gifFrame
	used   paletteUse
}

func parseGIF(data []byte) (*File, error) {
	g, err := splitGIF(data)
	if err != nil {
		return nil, err
	}
	return &File{
		Size: g.size, Lossless: true, Animated: len(g.frames) > 1,
		StrippedBytes: g.join(g.frames).Len(), ContentType: "image/gif",
		// Indices, de-interlaced indices and the copy in RGBA. Mending copies the coded data.
		DecodeBytes: area(g.extent)*(2+4) + 2*int64(len(data)),
		decode:      g.decode, strip: g.strip, metadata: metadataBlocks{xmp: g.xmp}.found,
	}, nil
}

func (g *gifFile) decode(context.Context, int) (image.Image, error) {
	if err := g.frames[0].mend(g.size, &g.used); err != nil {
		return nil, err
	}
	return frame{g.frames[0].bounds, g.join(g.frames[:1])}.decode(g.size, gif.Decode)
}

// strip mends the frames that decode did not.
func (g *gifFile) strip(ctx context.Context) (pieces, error) {
	for i := 1; i < len(g.frames); i++ {
		if err := cmp.Or(ctx.Err(), g.frames[i].mend(g.size, &g.used)); err != nil {
			return nil, err
		}
	}
	const backgroundAt = 11
	g.used[g.header[backgroundAt]] = true
	g.palette = g.used.keep(g.palette, 3)
	return g.join(g.frames), nil
}

func splitGIF(data []byte) (*gifFile, error) {
	const signatureSize = len("GIF89a")
	c := &cursor{rest: data}
	c.take(signatureSize)
	g := &gifFile{size: image.Pt(c.little(2), c.little(2))}
	colours := gifColours(c.big(1))
	c.take(2)
	g.header = slices.Clone(c.since(data))
	g.palette = c.take(3 * colours)
	if err := g.readBlocks(c); err != nil {
		return nil, err
	}
	if len(g.frames) == 0 {
		return nil, errNoPixels
	}
	// As in a browser, the screen grows to hold the first frame, and crops the others.
	g.size = covering(g.size, g.frames[0].bounds.Max)
	g.extent = g.size
	var pixels int64
	for _, f := range g.frames {
		g.extent = covering(g.extent, f.bounds.Max)
		pixels += area(f.bounds.Size())
	}
	binary.LittleEndian.PutUint16(g.header[signatureSize:], uint16(g.size.X))
	binary.LittleEndian.PutUint16(g.header[signatureSize+2:], uint16(g.size.Y))
	if err := cmp.Or(checkSize(g.size, maxPixels), checkSize(g.extent, maxPixels)); err != nil {
		return nil, err
	}
	if pixels > maxFramePixels {
		return nil, errTooManyFrames
	}
	return g, nil
}

func covering(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// readBlocks stops, as browsers do, at the trailer or at whatever else is no block.
// Of repeated extensions it keeps the one that takes effect.
func (g *gifFile) readBlocks(c *cursor) error {
	var control []byte
	for c.more() {
		switch start := c.rest; start[0] {
		case gifImage:
			if len(g.frames) == maxParts {
				return errTooManyParts
			}
			g.frames, control = append(g.frames, readGIFFrame(c, control, len(g.palette)/3)), nil
		case gifExtension:
			c.take(2)
			skipSubBlocks(c)
			if block := c.since(start); isGIFControl(block) {
				control = block
			} else if g.loop == nil && isGIFLoopCount(block) {
				g.loop = block
			} else if packet, ok := bytes.CutPrefix(block, []byte(gifXMPPrefix)); ok {
				g.xmp = packet
			}
		case 0: // Some encoders end a block twice.
			c.take(1)
		default:
			return nil
		}
	}
	return c.err
}

func (g *gifFile) join(frames []gifFrame) pieces {
	file := pieces{g.header, g.palette, g.loop}
	for _, f := range frames {
		file = append(file, f.control, f.descriptor, f.palette, f.literalBits, f.blocks)
	}
	return append(file, []byte{gifTrailer})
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
