package format

import (
	"bytes"
	"image"
	"slices"
)

// hevcStream is what a sequence parameter set says. Many files state their
// range and matrix nowhere else, and the decoder does not report them.
type hevcStream struct {
	// visible is what is left of the coded size without its padding.
	coded, visible image.Point
	coding         videoCoding
}

// hevcConfigSize is the fixed fields of an hvcC property, which its units follow.
const hevcConfigSize = 22

// splitHEVC returns the NAL units of a decoder configuration and the coded data, or nil if they are malformed.
func splitHEVC(config, coded []byte) (units [][]byte) {
	c := cursor{rest: config}
	c.take(hevcConfigSize)
	for range c.big(1) {
		c.take(1) // The type of the units that follow.
		for left := c.big(2); left > 0 && c.more() && len(units) < maxParts; left-- {
			units = append(units, c.take(c.big(2)))
		}
	}
	if c.err != nil {
		return nil
	}
	for c = (cursor{rest: coded}); c.more() && len(units) < maxParts; {
		units = append(units, c.take(c.big(4)))
	}
	return slices.DeleteFunc(units, func(unit []byte) bool { return len(unit) == 0 })
}

// readHEVC returns the largest parameter set, or nothing if there are absurdly
// many. The decoders cannot be given a limit, and trust these over the container.
func readHEVC(units [][]byte) (stream hevcStream) {
	const parameterSet, longest, most = 33, 2048, 16
	count := 0
	for _, unit := range units {
		if len(unit) < 2 || unit[0]>>1&63 != parameterSet {
			continue
		}
		if count++; count > most {
			return hevcStream{}
		}
		unescaped := bytes.ReplaceAll(unit[2:min(len(unit), longest)], []byte{0, 0, 3}, []byte{0, 0})
		if next := readParameterSet(&bitReader{data: unescaped}); area(next.coded) > area(stream.coded) {
			stream = next
		}
	}
	return stream
}

// readParameterSet follows section 7.3.2.2 of ITU-T H.265 as far as the colour description.
func readParameterSet(r *bitReader) (stream hevcStream) {
	r.skip(4)
	subLayers := r.number(3)
	r.skip(1)
	skipProfiles(r, subLayers)
	r.golomb()
	const chroma420, chroma422, chroma444 = 1, 2, 3
	unit := image.Pt(1, 1) // Padding is counted in samples of chroma.
	switch r.golomb() {
	case chroma420:
		unit = image.Pt(2, 2)
	case chroma422:
		unit = image.Pt(2, 1)
	case chroma444:
		r.skip(1)
	}
	stream.coded = image.Pt(r.golomb(), r.golomb())
	stream.visible = stream.coded
	if padded := r.flag(); padded {
		stream.visible.X -= unit.X * (r.golomb() + r.golomb())
		stream.visible.Y -= unit.Y * (r.golomb() + r.golomb())
	}
	r.skipGolombs(2) // Bit depths.
	orderBits := r.golomb() + 4
	if eachSubLayer := r.flag(); eachSubLayer {
		r.skipGolombs(3 * subLayers)
	}
	r.skipGolombs(3 + 6) // Buffering, then block sizes.
	if scaling := r.flag(); scaling && r.flag() {
		skipScalingLists(r)
	}
	r.skip(2)
	if pcm := r.flag(); pcm {
		r.skip(8)
		r.skipGolombs(2)
		r.skip(1)
	}
	skipReferenceSets(r)
	if longTerm := r.flag(); longTerm {
		r.skip(min(r.golomb(), 32) * (min(orderBits, 16) + 1))
	}
	r.skip(2)
	stream.coding = defaultCoding
	if usability := r.flag(); usability {
		stream.coding = readVideoSignal(r)
	}
	return stream
}

func skipProfiles(r *bitReader, subLayers int) {
	const profileBits, levelBits = 88, 8
	r.skip(profileBits + levelBits)
	if subLayers == 0 {
		return
	}
	bits := 0
	for range subLayers {
		bits += r.number(1)*profileBits + r.number(1)*levelBits
	}
	r.skip(2*(8-subLayers) + bits)
}

func skipScalingLists(r *bitReader) {
	// For each block size, how many matrices there are, and the numbers in each.
	for _, size := range [][2]int{{6, 16}, {6, 64}, {6, 65}, {2, 65}} {
		for range size[0] {
			if explicit := r.flag(); explicit {
				r.skipGolombs(size[1])
			} else {
				r.golomb()
			}
		}
	}
}

func skipReferenceSets(r *bitReader) {
	pictures := 0
	for set := range min(r.golomb(), 64) {
		if predicted := set > 0 && r.flag(); !predicted {
			pictures = min(r.golomb()+r.golomb(), 32)
			for range pictures {
				r.golomb()
				r.skip(1)
			}
			continue
		}
		r.skip(1)
		r.golomb()
		candidates := pictures + 1
		pictures = 0
		for range candidates {
			if used := r.flag(); used || r.flag() {
				pictures++
			}
		}
	}
}

func readVideoSignal(r *bitReader) videoCoding {
	const explicitRatio = 255
	coding := defaultCoding
	if aspect := r.flag(); aspect && r.number(8) == explicitRatio {
		r.skip(32)
	}
	r.skipIfSet(1) // Overscan.
	if signal := r.flag(); signal {
		r.skip(3)
		coding.fullRange = r.flag()
		if described := r.flag(); described {
			coding.primaries, coding.transfer, coding.matrix = r.number(8), r.number(8), r.number(8)
		}
	}
	return coding
}
