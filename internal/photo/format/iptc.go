package format

import "bytes"

// iptcFields is keyed by the numbers of a record and of a dataset in it.
var iptcFields = map[int]Field{2<<8 | 5: Title, 2<<8 | 80: Artist, 2<<8 | 116: Copyright, 2<<8 | 120: Description}

// readIPTC takes the datasets, or the resources of Photoshop's that they are one of.
func (m *Metadata) readIPTC(block []byte) {
	const datasetMarker, resourceHeader = 0x1c, "8BIM\x04\x04"
	c := cursor{rest: block[:min(len(block), maxMetadataBytes)]}
	if _, resource, found := bytes.Cut(c.rest, []byte(resourceHeader)); found {
		c.rest = resource
		c.take(c.big(1) | 1) // Its name, which with its length takes an even number of bytes.
		c.rest = c.take(c.big(4))
	}
	for c.big(1) == datasetMarker {
		field := iptcFields[c.big(2)]
		m.add(field, string(bytes.TrimRight(c.take(c.big(2)), "\x00")))
	}
}
