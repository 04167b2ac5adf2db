package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// chunk is a named part of a PNG, WebP or HEIF file.
type chunk struct {
	name string
	body []byte
}

// findChunk returns the body of the first chunk of that name, or nil.
func findChunk(chunks []chunk, name string) []byte {
	for _, c := range chunks {
		if c.name == name {
			return c.body
		}
	}
	return nil
}

// splitPNG returns the chunks before IEND. As browsers do, it passes over an
// optional chunk whose checksum is wrong.
func splitPNG(data []byte) ([]chunk, error) {
	var chunks []chunk
	c := cursor{rest: data[len(pngSignature):]}
	for range maxParts {
		length := c.big(4)
		next := chunk{name: string(c.take(4)), body: c.take(length)}
		sum := c.take(4)
		switch {
		case c.err != nil:
			return nil, c.err
		case next.name == "IEND":
			return chunks, nil
		case bytes.Equal(sum, pngChecksum(next)):
			chunks = append(chunks, next)
		case pngPixelChunks[next.name]:
			return nil, fmt.Errorf("wrong checksum in %s", next.name)
		}
	}
	return nil, errTooManyParts
}

func pngChecksum(c chunk) []byte {
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(c.name)), crc32.IEEETable, c.body)
	return binary.BigEndian.AppendUint32(nil, sum)
}

func pngPieces(c chunk) Pieces {
	header := append(binary.BigEndian.AppendUint32(nil, uint32(len(c.body))), c.name...)
	return Pieces{header, c.body, pngChecksum(c)}
}

func joinPNG(chunks []chunk) Pieces {
	file := Pieces{[]byte(pngSignature)}
	for _, c := range chunks {
		file = append(file, pngPieces(c)...)
	}
	return append(file, pngPieces(chunk{name: "IEND"})...)
}
