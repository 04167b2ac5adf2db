package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// chunk is a named part of a PNG, WebP or HEIF file.
type chunk struct {
	name string
	body []byte
}

func indexOfChunk(chunks []chunk, name string) int {
	return slices.IndexFunc(chunks, func(c chunk) bool { return c.name == name })
}

// findChunk returns the body of the first chunk of that name, or nil.
func findChunk(chunks []chunk, name string) []byte {
	if i := indexOfChunk(chunks, name); i >= 0 {
		return chunks[i].body
	}
	return nil
}

// splitPNG returns the chunks before IEND or, if that is missing, before
// whatever is no chunk. As browsers do, it passes over an optional chunk whose
// checksum is wrong.
func splitPNG(data []byte) ([]chunk, error) {
	var chunks []chunk
	c := cursor{rest: data[len(pngSignature):]}
	for range maxParts {
		length := c.big(4)
		next := chunk{name: string(c.take(4)), body: c.take(length)}
		sum := c.take(4)
		switch {
		case c.err != nil && pngPixelChunks[next.name]:
			return nil, c.err
		case c.err != nil || next.name == "IEND" || strings.ContainsFunc(next.name, notLetter):
			return chunks, nil //nolint:nilerr // The picture ends where the chunks do.
		case bytes.Equal(sum, pngChecksum(next)):
			chunks = append(chunks, next)
		case pngPixelChunks[next.name]:
			return nil, fmt.Errorf("wrong checksum in %s", next.name)
		}
	}
	return nil, errTooManyParts
}

func notLetter(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }

func pngChecksum(c chunk) []byte {
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(c.name)), crc32.IEEETable, c.body)
	return binary.BigEndian.AppendUint32(nil, sum)
}

func pngPieces(c chunk) pieces {
	header := append(binary.BigEndian.AppendUint32(nil, uint32(len(c.body))), c.name...)
	return pieces{header, c.body, pngChecksum(c)}
}

func joinPNG(chunks []chunk) pieces {
	file := pieces{[]byte(pngSignature)}
	for _, c := range chunks {
		file = append(file, pngPieces(c)...)
	}
	return append(file, pngPieces(chunk{name: "IEND"})...)
}
