package format

import "encoding/binary"

func isWebP(head []byte) bool {
	return len(head) >= 12 && string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP"
}

// splitWebP returns the chunks of a file. What follows the length that its header declares is ignored.
func splitWebP(data []byte) ([]chunk, error) {
	c := cursor{rest: data[len("RIFF"):]}
	length := c.little(4)
	c.take(len("WEBP"))
	body := c.take(length - len("WEBP"))
	if c.err != nil {
		return nil, c.err
	}
	return splitRIFF(body, maxParts)
}

func splitRIFF(data []byte, most int) ([]chunk, error) {
	var chunks []chunk
	c := cursor{rest: data}
	for c.more() {
		if len(chunks) == most {
			return nil, errTooManyParts
		}
		next := chunk{name: string(c.take(4)), body: c.take(c.little(4))}
		if c.more() {
			c.take(len(next.body) % 2)
		}
		chunks = append(chunks, next)
	}
	return chunks, c.err
}

// riffPieces returns one chunk, whose body is given in pieces.
func riffPieces(name string, body ...[]byte) pieces {
	length := pieces(body).Len()
	header := binary.LittleEndian.AppendUint32([]byte(name), uint32(length))
	return append(append(pieces{header}, body...), make([]byte, length%2))
}

func joinWebP(chunks pieces) pieces {
	return riffPieces("RIFF", append(pieces{[]byte("WEBP")}, chunks...)...)
}
