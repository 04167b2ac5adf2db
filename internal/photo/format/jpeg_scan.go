package format

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"io"
	"slices"
)

// scanReader follows the coded data of a JPEG block by block. Nothing else
// says where a scan ends, and image/jpeg does not tell.
type scanReader struct {
	layout *jpegLayout
	// tables holds the definitions so far.
	tables map[tableSlot][]byte
	bits   codedBits
	// emptyBands is how many more blocks have no new coefficient in a progressive scan.
	emptyBands int
}

// scanPart is one component's share of a scan.
type scanPart struct {
	component int
	// blocks is how many it has in each unit of the scan.
	blocks image.Point
	dc, ac *huffmanTable
	lastDC int
}

// blockReader reads the block of a part that is so many across and down.
type blockReader func(part *scanPart, at image.Point)

// newScanReader returns a reader that has taken note of some segments.
func newScanReader(layout *jpegLayout, segments ...segment) *scanReader {
	r := &scanReader{layout: layout, tables: map[tableSlot][]byte{}}
	for _, s := range segments {
		r.define(s)
	}
	return r
}

// define takes note of a segment that later scans depend on.
func (r *scanReader) define(s segment) {
	tables, _ := s.tables() // A malformed one has been refused by then.
	for _, table := range tables {
		r.tables[table.slot] = table.definition
	}
}

// steps returns a component's quantisation table, in zigzag order.
func (r *scanReader) steps(c component) (steps block) {
	table := cursor{rest: r.tables[tableSlot{dqt, c.quantTable}]}
	size := 1 + table.big(1)>>4
	for k := range steps {
		steps[k] = int64(table.big(size))
	}
	return steps
}

// read passes each block of a scan to readBlock, and writes to used the coded data that they took.
func (r *scanReader) read(scan segment, readBlock blockReader, used io.Writer) error {
	parts, units := r.partsOf(scan)
	total, rest := units.X*units.Y, scan.coded
	r.bits.data = slices.Grow(r.bits.data[:0], len(rest)+longestBlock)
	restarts := cursor{rest: r.tables[tableSlot{dri, 0}]}
	interval := cmp.Or(restarts.big(2), total)
	for first := 0; first < total; first += interval {
		if first > 0 {
			marker := []byte{0xff, rst0 + byte((first/interval-1)%8)}
			at := nextRestart(rest)
			if !bytes.HasPrefix(rest[at:], marker) {
				return errors.New("a restart marker is missing")
			}
			_, _ = used.Write(marker)
			rest = rest[at+2:]
		}
		r.bits.load(rest)
		r.emptyBands = 0
		for i := range parts {
			parts[i].lastDC = 0
		}
		for unit := first; unit < min(first+interval, total); unit++ {
			if err := r.readUnit(parts, image.Pt(unit%units.X, unit/units.X), readBlock); err != nil {
				return err
			}
		}
		n := r.bits.used()
		_, _ = used.Write(rest[:n]) // It is in memory.
		rest = rest[n:]
	}
	return nil
}

// nextRestart returns the offset of the first restart marker, or len(coded).
func nextRestart(coded []byte) int {
	for i := range len(coded) - 1 {
		if coded[i] == 0xff && coded[i+1] >= rst0 && coded[i+1] <= rst7 {
			return i
		}
	}
	return len(coded)
}

func (r *scanReader) readUnit(parts []scanPart, unit image.Point, readBlock blockReader) error {
	for i := range parts {
		part := &parts[i]
		for y := range part.blocks.Y {
			for x := range part.blocks.X {
				readBlock(part, image.Pt(unit.X*part.blocks.X+x, unit.Y*part.blocks.Y+y))
				if err := r.bits.err(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// partsOf also returns how many units the scan has across and down.
func (r *scanReader) partsOf(scan segment) (parts []scanPart, units image.Point) {
	for selector := range slices.Chunk(r.layout.scanHeader(scan).selectors, 2) {
		i := r.layout.indexOf(selector[0])
		parts = append(parts, scanPart{
			component: i,
			blocks:    r.layout.components[i].sampling,
			dc:        newHuffmanTable(r.tables[tableSlot{dht, selector[1] >> 4}]),
			ac:        newHuffmanTable(r.tables[tableSlot{dht, acTable | selector[1]&15}]),
		})
	}
	if len(parts) > 1 {
		return parts, r.layout.blocksAt(image.Pt(1, 1))
	}
	// A lone component is coded a block at a time, without padding.
	units, parts[0].blocks = r.layout.blocksAt(parts[0].blocks), image.Pt(1, 1)
	return parts, units
}
