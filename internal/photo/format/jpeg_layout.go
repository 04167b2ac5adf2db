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
}

type component struct {
	id         byte
	sampling   image.Point
	quantTable byte
	// begun and finished have a bit for each of the 64 coefficients.
	begun, finished uint64
}

func readLayout(segments []segment) (*jpegLayout, error) {
	var l jpegLayout
	for _, s := range segments {
		var err error
		switch s.marker {
		case sof0, sof1, sof2:
			err = l.readFrame(s)
		case sof3:
			err = unsupportedError("lossless coding")
		case sof9, sof10:
			err = unsupportedError("arithmetic coding")
		case sos:
			err = l.readScan(s)
		case dri:
			l.restarts = true
		}
		if err != nil {
			return nil, err
		}
	}
	return &l, checkSize(l.size, maxPixels)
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
	}
	for spec := range slices.Chunk(c.rest, 3) {
		sampling := image.Pt(int(spec[1]>>4), int(spec[1]&0x0f))
		l.components = append(l.components, component{id: spec[0], sampling: sampling, quantTable: spec[2]})
	}
	return nil
}

func (l *jpegLayout) readScan(s segment) error {
	if l.scans++; l.scans > maxScans {
		return unsupportedError("over a hundred scans")
	}
	c := cursor{rest: s.body}
	selectors := c.take(2 * c.big(1))
	first, last, lowBit := c.big(1), c.big(1), c.big(1)&0x0f
	if !l.progressive {
		first, last, lowBit = 0, 63, 0
	}
	band := uint64(1)<<(last+1) - uint64(1)<<first
	for selector := range slices.Chunk(selectors, 2) {
		i := slices.IndexFunc(l.components, func(c component) bool { return c.id == selector[0] })
		if i < 0 {
			return errors.New("scan of an unknown component")
		}
		l.components[i].begun |= band
		if lowBit == 0 {
			l.components[i].finished |= band
		}
	}
	return c.err
}

// whole reports whether no scan is missing. A file cut between two scans
// decodes without an error, to a blurred or tinted picture. An encoder may
// leave detail out, though, so only a file without its end marker must have all.
func (l *jpegLayout) whole(ended bool) bool {
	return !slices.ContainsFunc(l.components, func(c component) bool {
		return c.begun&1 == 0 || !ended && c.finished != math.MaxUint64
	})
}

// decodeBytes follows the allocations of image/jpeg.
func (l *jpegLayout) decodeBytes() int64 {
	var blocks, most int64 = 0, 1
	for _, c := range l.components {
		blocks += area(c.sampling)
		most = max(most, area(c.sampling))
	}
	pixels := area(l.size)
	samples := pixels * blocks / most
	total := samples
	if l.progressive {
		total += 4 * samples // Every coefficient is held until the last scan.
	}
	if blocks/most >= 3 {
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
