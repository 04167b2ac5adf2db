package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"slices"
	"sync"
)

var errBadCode = errors.New("invalid Huffman code")

const (
	longestCode = 16
	// quickBits is the length up to which a code is found by one look-up.
	quickBits = 10
	// longestBlock is the bytes of 64 coefficients, and of a window after them.
	longestBlock = 64*4 + 8
)

// huffmanTable decodes the symbols of a scan.
type huffmanTable struct {
	// quick maps the next bits to a code's length<<8 | symbol, or to 0 for a longer code.
	quick           [1 << quickBits]uint16
	counts, symbols []byte
}

// newHuffmanTable reads a definition: its number, how many codes there are of each length, then their symbols.
func newHuffmanTable(definition []byte) *huffmanTable {
	t := &huffmanTable{}
	if definition == nil {
		return t // It decodes nothing, which matters only if the scan uses it.
	}
	t.counts, t.symbols = definition[1:][:longestCode], definition[1+longestCode:]
	at, symbols := 0, t.symbols
	for length := 1; length <= quickBits; length++ {
		for range t.counts[length-1] {
			for end := min(at+1<<(quickBits-length), len(t.quick)); at < end; at++ {
				t.quick[at] = uint16(length<<8) | uint16(symbols[0])
			}
			symbols = symbols[1:]
		}
	}
	return t
}

// search returns what quick would for a code of any length, or 0 if there is none.
func (t *huffmanTable) search(window uint64) uint16 {
	first, index := 0, 0
	for i, count := range t.counts {
		if nth := int(window>>(63-i)) - first; nth >= 0 && nth < int(count) {
			return uint16((i+1)<<8) | uint16(t.symbols[index+nth])
		}
		first, index = (first+int(count))<<1, index+int(count)
	}
	return 0
}

// standardHuffmanTables are those of annex K of ITU-T T.81, which image/jpeg writes into every file.
var standardHuffmanTables = sync.OnceValue(func() segment {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // A bytes.Buffer does not fail.
	segments, _, _ := readJPEG(file.Bytes())
	return segments[indexOfMarker(segments, dht)]
})

// codedBits reads one restart interval of a scan.
type codedBits struct {
	// data is the interval without the zero that follows each 0xff, and then
	// room for a block to overrun it, so that only whole blocks need checking.
	data    []byte
	at, end uint
	invalid bool
}

// load starts on the interval that coded begins with.
func (b *codedBits) load(coded []byte) {
	data := b.data[:0]
	for {
		plain, rest, found := bytes.Cut(coded, []byte{0xff})
		if data = append(data, plain...); !found || len(rest) == 0 || rest[0] != 0 {
			break
		}
		data, coded = append(data, 0xff), rest[1:]
	}
	*b = codedBits{data: slices.Grow(data, longestBlock)[:len(data)+longestBlock], end: 8 * uint(len(data))}
}

// window returns at least the next 57 bits, from the top.
func (b *codedBits) window() uint64 { return binary.BigEndian.Uint64(b.data[b.at/8:]) << (b.at % 8) }

func (b *codedBits) number(size uint) int {
	value := b.window() >> (64 - size)
	b.at += size
	return int(value)
}

// symbol returns the halves of the next symbol. For a coefficient they are the
// zeros before it and the bits in its value.
func (b *codedBits) symbol(t *huffmanTable) (high, low uint) {
	entry := t.quick[b.window()>>(64-quickBits)]
	if entry == 0 {
		entry = b.longSymbol(t)
	}
	b.at += uint(entry >> 8)
	return uint(entry >> 4 & 15), uint(entry & 15)
}

func (b *codedBits) longSymbol(t *huffmanTable) uint16 {
	entry := t.search(b.window())
	b.invalid = b.invalid || entry == 0
	return entry
}

func (b *codedBits) err() error {
	switch {
	case b.at > b.end:
		return errTruncated
	case b.invalid:
		return errBadCode
	}
	return nil
}

// used returns how many bytes of the file have been read since load.
func (b *codedBits) used() int {
	read := b.data[:(b.at+7)/8]
	return len(read) + bytes.Count(read, []byte{0xff})
}
