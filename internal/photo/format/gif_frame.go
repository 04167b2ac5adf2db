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
	// extensions are the kept ones since the last frame, and control is the one that applies to this.
	extensions pieces
	control    []byte
	// descriptor ends with the size of the LZW codes, and blocks holds them.
	descriptor, blocks []byte
	colours            int
}

// readGIFFrame starts at a frame's introducer.
func readGIFFrame(c *cursor, globalColours int) gifFrame {
	start := c.rest
	c.take(1)
	f := gifFrame{bounds: rectAt(c.little(2), c.little(2), image.Pt(c.little(2), c.little(2)))}
	localColours := gifColours(c.big(1))
	c.take(3*localColours + 1)
	f.descriptor, f.colours, start = c.since(start), cmp.Or(localColours, globalColours), c.rest
	skipSubBlocks(c)
	f.blocks = c.since(start)
	return f
}

// mend makes the frame hold exactly its pixels, each within its palette.
// Browsers forgive more of either, and image/gif does not.
func (f *gifFrame) mend() error {
	literalBits := int(f.descriptor[len(f.descriptor)-1])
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
	transparent := f.transparentIndex()
	for i, index := range indices {
		if int(index) >= f.colours && int(index) != transparent {
			indices[i], exact = 0, false
		}
	}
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
