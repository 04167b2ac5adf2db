package profile

import (
	"encoding/binary"
	"slices"
	"strings"
)

// header is the fields of a profile's header that bear on colour.
type header struct {
	version           [2]byte
	class, connection string
	space             Space
	intent            byte
}

func (h header) encode() []byte {
	const date = "\x07\xd0\x00\x01\x00\x01" // A fixed one keeps the output repeatable.
	data := make([]byte, headerSize)
	copy(data[8:], h.version[:])
	copy(data[12:], h.class+string(h.space)+h.connection+date)
	copy(data[36:], "acsp")
	data[67] = h.intent
	copy(data[68:], numbers("", d50[:]...))
	return data
}

// labels returns the description and the copyright that a profile must have, in the types of its version.
func (h header) labels() []tag {
	const copyright = "Not stated"
	name := strings.TrimSpace(string(h.space))
	if h.version[0] >= 4 {
		return []tag{{"desc", text(name)}, {"cprt", text(copyright)}}
	}
	const otherScripts = 78 // The empty Unicode and Macintosh descriptions.
	description := binary.BigEndian.AppendUint32([]byte("desc\x00\x00\x00\x00"), uint32(len(name)+1))
	return []tag{
		{"desc", slices.Concat(description, []byte(name), make([]byte, 1+otherScripts))},
		{"cprt", []byte("text\x00\x00\x00\x00" + copyright + "\x00")},
	}
}

// text returns a localised-text tag with one record.
func text(ascii string) []byte {
	const textAt = 28
	data := []byte("mluc\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x0cenUS")
	data = binary.BigEndian.AppendUint32(data, uint32(2*len(ascii)))
	data = binary.BigEndian.AppendUint32(data, textAt)
	for _, c := range []byte(ascii) {
		data = append(data, 0, c)
	}
	return data
}
