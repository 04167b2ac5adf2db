package profile

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// colourTags are those that a viewer needs, for each space. The rest hold
// text, dates, serial numbers, or figures that change no colour.
var colourTags = map[Space][]string{
	RGB:  strings.Fields("rXYZ gXYZ bXYZ rTRC gTRC bTRC cicp " + tagsOfAnySpace),
	Grey: strings.Fields("kTRC " + tagsOfAnySpace),
	CMYK: strings.Fields(tagsOfAnySpace),
}

const tagsOfAnySpace = "wtpt bkpt chad A2B0 A2B1 A2B2 B2A0 B2A1 B2A2"

// tagData reads a tag by the layouts in section 10 of ICC.1. Past its end it yields zeros.
type tagData []byte

func (d tagData) number(at, size int) (value int) {
	for i := at; i < at+size; i++ {
		if value <<= 8; i < len(d) {
			value |= int(d[i])
		}
	}
	return value
}

func (d tagData) kind(at int) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(d.number(at, 4))))
}

// numbersOf returns a copy of a tag with its type and its numbers, and with
// zeros for anything between them. It is nil for a tag that is malformed.
func numbersOf(d tagData) []byte {
	c := tagCopy{from: d}
	inputs, outputs, points := d.number(8, 1), d.number(9, 1), d.number(10, 1)
	switch d.kind(0) {
	case "XYZ ":
		c.element(0, 20)
	case "sf32":
		c.element(0, 44)
	case "cicp":
		c.element(0, 12)
	case "curv", "para":
		c.curves(0, 1)
	case "mft1":
		c.element(0, 48+256*(inputs+outputs)+outputs*cells(bytes.Repeat([]byte{byte(points)}, inputs)))
	case "mft2":
		curves := inputs*d.number(48, 2) + outputs*d.number(50, 2)
		c.element(0, 52+2*(curves+outputs*cells(bytes.Repeat([]byte{byte(points)}, inputs))))
	case "mAB ":
		c.stages(inputs, outputs)
	case "mBA ":
		c.stages(outputs, inputs)
	}
	if c.malformed {
		return nil
	}
	return c.to
}

// cells returns the size of a grid, or a number too large for any profile.
func cells(sides []byte) int {
	product := 1
	for _, side := range sides {
		product = min(product*int(side), maxCMYKBytes)
	}
	return product
}

// tagCopy copies parts of a tag to the places that they had.
type tagCopy struct {
	from      tagData
	to        []byte
	malformed bool
}

func (c *tagCopy) keep(at, length int) []byte {
	if c.malformed = c.malformed || at+length > len(c.from); c.malformed {
		return nil
	}
	c.to = append(c.to, make([]byte, max(0, at+length-len(c.to)))...)
	copy(c.to[at:], c.from[at:][:length])
	return c.from[at:][:length]
}

// element keeps what begins with a type and four reserved bytes.
func (c *tagCopy) element(at, length int) {
	c.keep(at, 4)
	c.keep(at+8, length-8)
}

// curveParameters is how many each kind of parametric curve has.
var curveParameters = []int{1, 3, 4, 5, 7}

func (c *tagCopy) curves(at, count int) {
	for range count {
		length := 12
		switch kind, function := c.from.kind(at), c.from.number(at+8, 2); {
		case kind == "curv":
			length += 2 * c.from.number(at+8, 4)
		case kind == "para" && function < len(curveParameters):
			length += 4 * curveParameters[function]
		default:
			c.malformed = true
		}
		c.element(at, length)
		at += (length + 3) &^ 3
	}
}

// stages keeps a table that is made of up to five parts, each found by its
// offset. It converts between so many channels of a device and of the connection space.
func (c *tagCopy) stages(device, connection int) {
	const bCurves, matrix, mCurves, grid, aCurves = 12, 16, 20, 24, 28
	c.element(0, 32)
	for field, count := range map[int]int{bCurves: connection, mCurves: connection, aCurves: device} {
		if at := c.from.number(field, 4); at != 0 {
			c.curves(at, count)
		}
	}
	if at := c.from.number(matrix, 4); at != 0 {
		c.keep(at, 48)
	}
	if at := c.from.number(grid, 4); at != 0 {
		sides, outputs := c.keep(at, c.from.number(8, 1)), c.from.number(9, 1)
		c.keep(at+16, 1) // The bytes in each number.
		c.keep(at+20, cells(sides)*outputs*c.from.number(at+16, 1))
	}
}
