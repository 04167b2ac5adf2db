package format

import (
	"errors"
	"slices"
)

// jpegTable is one definition in a segment: a quantisation table, a Huffman table or a restart interval.
type jpegTable struct {
	slot tableSlot
	// definition is as the segment has it, with the byte that names a table.
	definition []byte
}

// tableSlot is what a definition fills, until another replaces it.
type tableSlot struct{ marker, number byte }

// acTable is added to the number of a Huffman table that is not for DC coefficients.
const acTable = 0x10

var errMalformedTable = errors.New("malformed table")

// tables returns the definitions in a segment, which for most kinds is none.
func (s segment) tables() (tables []jpegTable, err error) {
	if s.marker == dri {
		if len(s.body) != 2 {
			return nil, errMalformedTable
		}
		return []jpegTable{{tableSlot{dri, 0}, s.body}}, nil
	}
	for c := (cursor{rest: s.body}); (s.marker == dht || s.marker == dqt) && c.more(); {
		start := c.rest
		number, length := c.big(1), 0
		if s.marker == dqt {
			number, length = number&^0x10, 64*(1+number>>4) // That bit doubles the size of a step.
		} else {
			for _, count := range c.take(longestCode) {
				length += int(count)
			}
		}
		if c.take(length); c.err != nil || number&^0x13 != 0 || length > 256 {
			return nil, errMalformedTable
		}
		tables = append(tables, jpegTable{tableSlot{s.marker, byte(number)}, c.since(start)})
	}
	return tables, nil
}

// withoutUnusedTables drops each definition that no scan reads, since it can hold any bytes.
func withoutUnusedTables(segments []segment, layout *jpegLayout) ([]segment, error) {
	type placed struct {
		jpegTable
		segment, order int
	}
	// Only what is current or used is held, since a file can define millions.
	current, order := map[tableSlot]placed{}, 0
	var used []placed
	for i, s := range segments {
		tables, err := s.tables()
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			current[table.slot] = placed{table, i, order}
			order++
		}
		if s.marker == dht || s.marker == dqt || s.marker == dri {
			segments[i].body = nil
		}
		for _, slot := range layout.slotsReadBy(s) {
			if table, defined := current[slot]; defined {
				used = append(used, table)
			} else if slot.marker != dri {
				return nil, errors.New("a table is missing")
			}
		}
	}
	slices.SortFunc(used, func(a, b placed) int { return a.order - b.order })
	for _, table := range slices.CompactFunc(used, func(a, b placed) bool { return a.order == b.order }) {
		segments[table.segment].body = append(segments[table.segment].body, table.definition...)
	}
	return slices.DeleteFunc(segments, func(s segment) bool { return s.body == nil }), nil
}

// slotsReadBy returns none unless the segment is a scan.
func (l *jpegLayout) slotsReadBy(s segment) []tableSlot {
	if s.marker != sos {
		return nil
	}
	slots, scan := []tableSlot{{dri, 0}}, l.scanHeader(s)
	for selector := range slices.Chunk(scan.selectors, 2) {
		slots = append(slots, tableSlot{dqt, l.components[l.indexOf(selector[0])].quantTable})
		if scan.first == 0 && !scan.refining {
			slots = append(slots, tableSlot{dht, selector[1] >> 4})
		}
		if scan.last > 0 {
			slots = append(slots, tableSlot{dht, acTable | selector[1]&15})
		}
	}
	return slots
}

// hasOddHuffmanTable reports whether a segment has a table that no encoder makes. One
// that repeats a symbol has room for text, and libjpeg, and so a browser, refuses the others.
func (s segment) hasOddHuffmanTable() bool {
	tables, _ := s.tables() // A malformed one has been refused by then.
	return s.marker == dht && slices.ContainsFunc(tables, func(t jpegTable) bool {
		counts, symbols := t.definition[1:][:longestCode], slices.Sorted(slices.Values(t.definition[1+longestCode:]))
		spareCodes := 1
		for _, count := range counts {
			spareCodes = 2*spareCodes - int(count)
		}
		const longestDC = 15
		return spareCodes <= 0 || len(symbols) == 0 ||
			t.slot.number < acTable && slices.Max(symbols) > longestDC || len(slices.Compact(symbols)) < len(symbols)
	})
}
