package format

import (
	"encoding/binary"
	"image"
)

// leadingUnits is how far into coded data its headers are looked for.
const leadingUnits = 8

// av1Size returns the largest frame that the sequence header of an AV1 stream allows, or zero.
func av1Size(stream []byte) image.Point {
	const sequenceHeader, hasExtension, hasSize = 1, 0x04, 0x02
	c := cursor{rest: stream}
	for range leadingUnits {
		header := c.big(1)
		if header&hasExtension != 0 {
			c.take(1)
		}
		size := uint64(len(c.rest))
		if header&hasSize != 0 {
			var n int
			size, n = binary.Uvarint(c.rest)
			c.take(n)
		}
		if unit := c.take(int(size)); header>>3&15 == sequenceHeader {
			return readSequenceHeader(&bitReader{data: unit})
		}
	}
	return image.Point{}
}

// readSequenceHeader follows section 5.5 of the AV1 specification as far as the frame size.
func readSequenceHeader(r *bitReader) image.Point {
	r.skip(4) // Profile, and whether it is a still.
	if reduced := r.flag(); reduced {
		r.skip(5) // Level.
	} else {
		skipOperatingPoints(r)
	}
	widthBits, heightBits := r.number(4)+1, r.number(4)+1
	return image.Pt(r.number(widthBits)+1, r.number(heightBits)+1)
}

func skipOperatingPoints(r *bitReader) {
	delayBits := 0
	if timing := r.flag(); timing {
		r.skip(64)
		if equalIntervals := r.flag(); equalIntervals {
			r.golomb()
		}
		if decoderModel := r.flag(); decoderModel {
			delayBits = r.number(5) + 1
			r.skip(42)
		}
	}
	displayDelays := r.flag()
	for range r.number(5) + 1 {
		r.skip(12) // Layers.
		if level := r.number(5); level > 7 {
			r.skip(1) // Tier.
		}
		if delayBits > 0 {
			r.skipIfSet(2*delayBits + 1)
		}
		if displayDelays {
			r.skipIfSet(4)
		}
	}
}
