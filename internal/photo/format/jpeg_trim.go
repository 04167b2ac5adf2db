package format

import (
	"bytes"
	"image"
	"math/bits"
	"slices"
)

// trimScans returns the file without the bytes that follow the last block of
// a scan or of a restart interval. Decoders pass over them, and where the end
// marker is missing they are whatever the camera appended.
func trimScans(segments []segment, layout *jpegLayout) (pieces, error) {
	r := newScanReader(layout)
	nonZero := make([][]uint64, len(layout.components))
	segments = slices.Clone(segments)
	for i, s := range segments {
		if r.define(s); s.marker != sos {
			continue
		}
		var used bytes.Buffer
		if err := r.read(s, r.blockSkipper(s, nonZero), &used); err != nil {
			return nil, err
		}
		segments[i].coded = used.Bytes()
	}
	return joinJPEG(segments), nil
}

// blockSkipper follows annex G of ITU-T T.81. For each block of each component,
// nonZero has a bit for every coefficient that earlier scans have set.
func (r *scanReader) blockSkipper(scan segment, nonZero [][]uint64) blockReader {
	header := r.layout.scanHeader(scan)
	first, last, refining := header.first, header.last, header.refining
	switch {
	case !r.layout.progressive:
		var ignored, steps block
		return func(part *scanPart, _ image.Point) { r.bits.readBlock(part, &steps, &ignored) }
	case first == 0 && refining:
		return func(*scanPart, image.Point) { r.bits.at++ }
	case first == 0:
		return func(part *scanPart, _ image.Point) {
			_, size := r.bits.symbol(part.dc)
			r.bits.at += size
		}
	}
	skip := r.skipFirstBand
	if refining {
		skip = r.skipRefinedBand
	}
	i := r.layout.indexOf(scan.body[1])
	blocks := r.layout.blocksAt(r.layout.components[i].sampling)
	if nonZero[i] == nil {
		nonZero[i] = make([]uint64, area(blocks))
	}
	return func(part *scanPart, at image.Point) { skip(part.ac, first, last, &nonZero[i][at.Y*blocks.X+at.X]) }
}

// longRun is the zeros of a symbol that has no coefficient and yet ends no band.
const longRun = 15

func (r *scanReader) skipFirstBand(table *huffmanTable, k, last uint, nonZero *uint64) {
	for ; k <= last && r.emptyBands == 0; k++ {
		zeros, size := r.bits.symbol(table)
		if size == 0 && zeros != longRun {
			r.emptyBands = 1<<zeros + r.bits.number(zeros)
		} else if k += zeros; size > 0 {
			r.bits.at += size
			*nonZero |= 1 << k
		}
	}
	r.emptyBands = max(r.emptyBands-1, 0)
}

// skipRefinedBand also passes over one bit for each coefficient that is already set.
func (r *scanReader) skipRefinedBand(table *huffmanTable, k, last uint, nonZero *uint64) {
	for ; k <= last && r.emptyBands == 0; k++ {
		zeros, size := r.bits.symbol(table)
		if size == 0 && zeros != longRun {
			r.emptyBands = 1<<zeros + r.bits.number(zeros)
			break
		}
		for ; k <= last && (zeros > 0 || *nonZero>>k&1 != 0); k++ {
			if *nonZero>>k&1 != 0 {
				r.bits.at++
			} else {
				zeros--
			}
		}
		if size > 0 {
			r.bits.at++ // The sign.
			*nonZero |= 1 << k
		}
	}
	if r.emptyBands > 0 {
		r.bits.at += uint(bits.OnesCount64(*nonZero << (63 - last) >> (63 - last) >> k))
		r.emptyBands--
	}
}
