package format

import (
	"bytes"
	"io"
)

// pieces is a file as a sequence of slices, most of them of the upload, so
// that an upload waiting for its turn is never held twice.
type pieces [][]byte

// Len returns the length of the file in bytes.
func (p pieces) Len() int {
	n := 0
	for _, piece := range p {
		n += len(piece)
	}
	return n
}

// Bytes returns a copy of the file in one piece.
func (p pieces) Bytes() []byte { return bytes.Join(p, nil) }

func (p pieces) reader() io.Reader {
	readers := make([]io.Reader, len(p))
	for i, piece := range p {
		readers[i] = bytes.NewReader(piece)
	}
	return io.MultiReader(readers...)
}
