package format

import (
	"errors"
	"image"
	"math"
	"slices"
)

// maxScans is ten times what encoders write. Each scan, however short, costs a pass over the image.
const maxScans = 100

// jpegLayout is what the frame and scan headers of a JPEG say.
type jpegLayout struct {
	size        image.Point
	progressive bool
	restarts    bool
	components  []component
	scans       int
	// overdrawn says that a scan replaces an earlier one, which so can hold anything.
	overdrawn bool
}

type component struct {
	id         byte
	sampling   image.Point
	quantTable byte
	// begun and finished have a bit for each of the 64 coefficients.
	begun, finished uint64
}

func (l *jpegLayout) add(s segment) error {
	switch m := s.marker; {
	case m >= sof0 && m <= sof2:
		return l.readFrame(s)
	case m == sof3 || m == sof55:
		return unsupportedError("lossless coding")
	case m >= sof5 && m <= sof7:
		return unsupportedError("hierarchical coding")
	case m >= sof9 && m <= sof15:
		return unsupportedError("arithmetic coding")
	case m == sos:
		return l.readScan(s)
	case m == dri:
		l.restarts = true
	}
	return nil
}

func (l *jpegLayout) readFrame(s segment) error {
	c := cursor{rest: s.body}
	precision := c.big(1)
	l.size.Y, l.size.X = c.big(2), c.big(2)
	l.progressive = s.marker == sof2
	count := c.big(1)
	switch {
	case l.components != nil || count < 1 || count > 4 || len(c.rest) != 3*count:
		return errors.New("malformed frame header")
	case precision != 8:
		return unsupportedError("more than 8 bits a sample")
	case l.size.Y == 0:
		return unsupportedError("a height that is given after its pixels")
	case count == 2:
		return unsupportedError("two colour components")
	}
	for spec := range slices.Chunk(c.rest, 3) {
		sampling := image.Pt(int(spec[1]>>4), int(spec[1]&0x0f))
		if area(sampling) == 0 || l.indexOf(spec[0]) >= 0 {
			return errors.New("malformed component")
		}
		l.components = append(l.components, component{id: spec[0], sampling: sampling, quantTable: spec[2]})
	}
	return checkSize(l.size, maxReducedPixels)
}

func (l *jpegLayout) readScan(s segment) error {
	if l.scans++; l.scans > maxScans {
		return unsupportedError("over a hundred scans")
	}
	if len(s.body) == 0 || s.body[0] == 0 || int(s.body[0]) > len(l.components) || len(s.body) != 4+2*int(s.body[0]) {
		return errors.New("malformed scan header")
	}
	scan := l.scanHeader(s)
	band := uint64(1)<<(scan.last+1) - uint64(1)<<scan.first
	for selector := range slices.Chunk(scan.selectors, 2) {
		i := l.indexOf(selector[0])
		if i < 0 {
			return errors.New("scan of an unknown component")
		}
		c := &l.components[i]
		l.overdrawn = l.overdrawn || c.finished&band != 0 || !scan.refining && c.begun&band != 0
		if c.begun |= band; scan.lowBit == 0 {
			c.finished |= band
		}
	}
	return nil
}

// scanHeader says which bits of which coefficients a scan holds.
type scanHeader struct {
	// selectors has two bytes for each component: its id, and the numbers of its Huffman tables.
	selectors           []byte
	first, last, lowBit uint
	refining            bool
}

// scanHeader takes a scan whose length readScan has checked.
func (l *jpegLayout) scanHeader(s segment) scanHeader {
	selectors, spectrum := s.body[1:len(s.body)-3], s.body[len(s.body)-3:]
	if !l.progressive {
		return scanHeader{selectors: selectors, last: 63}
	}
	return scanHeader{selectors, uint(spectrum[0]), uint(min(spectrum[1], 63)), uint(spectrum[2] & 15), spectrum[2]>>4 != 0}
}

func (l *jpegLayout) indexOf(id byte) int {
	return slices.IndexFunc(l.components, func(c component) bool { return c.id == id })
}

// complete reports whether every bit of every coefficient has had its scan.
func (l *jpegLayout) complete() bool {
	return l.scans > 0 && !slices.ContainsFunc(l.components, func(c component) bool { return c.finished != math.MaxUint64 })
}

// showable reports whether every component has begun. An encoder may leave
// detail out, but only an end marker tells that from a file cut between two
// scans, which decodes without an error to a blurred or tinted picture.
func (l *jpegLayout) showable() bool {
	return l.scans > 0 && !slices.ContainsFunc(l.components, func(c component) bool { return c.begun&1 == 0 })
}

// blocksAt returns how many blocks, across and down, cover the image at a sampling.
func (l *jpegLayout) blocksAt(sampling image.Point) image.Point {
	var finest image.Point
	for _, c := range l.components {
		finest = image.Pt(max(finest.X, c.sampling.X), max(finest.Y, c.sampling.Y))
	}
	return image.Pt(ceilDiv(l.size.X*sampling.X, 8*finest.X), ceilDiv(l.size.Y*sampling.Y, 8*finest.Y))
}

// samples counts those of all components.
func (l *jpegLayout) samples() int64 {
	var blocks, most int64 = 0, 1
	for _, c := range l.components {
		blocks += area(c.sampling)
		most = max(most, area(c.sampling))
	}
	return area(l.size) * blocks / most
}

// decodeBytes follows the allocations of image/jpeg.
func (l *jpegLayout) decodeBytes() int64 {
	pixels, samples := area(l.size), l.samples()
	total := samples
	if l.progressive {
		total += 4 * samples // Every coefficient is held until the last scan.
	}
	if samples >= 3*pixels {
		total += 4 * pixels // RGB and CMYK, which are seldom subsampled, are interleaved in a copy.
	}
	if l.restartsMiscounted() {
		total *= 2
	}
	return total
}

// restartsMiscounted reports whether the file needs decodeByPlanes.
func (l *jpegLayout) restartsMiscounted() bool {
	return l.restarts && l.scans > 1 && len(l.components) == 3 && area(l.components[0].sampling) > 1
}
