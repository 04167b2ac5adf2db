package format

import (
	"bytes"
	"cmp"
	"compress/lzw"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
)

// gifFrame is one picture of a GIF, as slices of the file.
type gifFrame struct {
	bounds image.Rectangle
	// control is the frame's timing, and palette its own colours. Either may be empty.
	control, descriptor, palette []byte
	// literalBits is the one byte that sizes the LZW codes, and blocks holds them.
	literalBits, blocks []byte
	colours             int
}

// readGIFFrame starts at a frame's introducer.
func readGIFFrame(c *cursor, control []byte, globalColours int) gifFrame {
	start := c.rest
	c.take(1)
	f := gifFrame{control: control, bounds: rectAt(c.little(2), c.little(2), image.Pt(c.little(2), c.little(2)))}
	localColours := gifColours(c.big(1))
	f.descriptor, f.colours = c.since(start), cmp.Or(localColours, globalColours)
	f.palette, f.literalBits = c.take(3*localColours), c.take(1)
	start = c.rest
	skipSubBlocks(c)
	f.blocks = c.since(start)
	return f
}

// mend makes the frame hold exactly its pixels, each within its palette and the screen.
// Browsers forgive all three, and image/gif does not. It blanks the unused
// colours of the frame's own palette, or else adds the used ones to global.
func (f *gifFrame) mend(screen image.Point, global *paletteUse) error {
	literalBits := int(f.literalBits[0])
	if f.colours == 0 {
		return errors.New("a frame has no palette")
	}
	var coded bytes.Buffer
	for c := (cursor{rest: f.blocks}); c.more(); {
		coded.Write(c.take(c.big(1)))
	}
	decoder := lzw.NewReader(&coded, lzw.LSB, literalBits)
	indices := make([]byte, area(f.bounds.Size()))
	if _, err := io.ReadFull(decoder, indices); err != nil {
		return fmt.Errorf("frame at %v: %w", f.bounds, err)
	}
	_, err := io.CopyN(io.Discard, decoder, 1)
	exact := (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) && coded.Len() == 0
	if !f.bounds.In(image.Rectangle{Max: screen}) {
		indices, exact = f.crop(indices, image.Rectangle{Max: screen}), false
	}
	transparent := f.transparentIndex()
	used := global
	if len(f.palette) > 0 {
		used = &paletteUse{}
	}
	for i, index := range indices {
		if int(index) == transparent {
			continue
		}
		if int(index) >= f.colours {
			indices[i], exact = 0, false
		}
		used[indices[i]] = true
	}
	f.palette = used.keep(f.palette, 3)
	if exact {
		return nil
	}

	var recoded bytes.Buffer
	encoder := lzw.NewWriter(&recoded, lzw.LSB, literalBits)
	_, _ = encoder.Write(indices) // They were decoded at this width, and a bytes.Buffer does not fail.
	_ = encoder.Close()
	f.blocks = nil
	for block := range slices.Chunk(recoded.Bytes(), 255) {
		f.blocks = append(append(f.blocks, byte(len(block))), block...)
	}
	f.blocks = append(f.blocks, 0)
	return nil
}

// transparentIndex is -1 if the frame has none.
func (f *gifFrame) transparentIndex() int {
	const flagsAt, indexAt = 3, 6
	if f.control == nil || f.control[flagsAt]&1 == 0 {
		return -1
	}
	return int(f.control[indexAt])
}
