// Package phototest builds image files for tests, of kinds that no common tool writes.
package phototest

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

// TiledHEIC returns a HEIC of a size, as a phone lays one out. Each of its tiles
// is the picture in the file that tileAt gives for the tile's corner. Those are
// squares of side pixels that vips has written with equal settings and no metadata.
func TiledHEIC(size image.Point, side int, tileAt func(corner image.Point) []byte) []byte {
	const version0, version2 = "\x00\x00\x00\x00", "\x02\x00\x00\x00"
	columns, rows := (size.X+side-1)/side, (size.Y+side-1)/side
	// The grid is item 1, and its tiles follow.
	items := [][]byte{slices.Concat([]byte{0, 0, byte(rows - 1), byte(columns - 1)}, shorts(size.X, size.Y))}
	kinds := box("infe", version2, shorts(1, 0), []byte("grid\x00"))
	links, references := append(shorts(1), 1, 3), shorts(1, columns*rows)
	for i := range columns * rows {
		items = append(items, boxBody(tileAt(image.Pt(i%columns, i/columns).Mul(side)), "mdat"))
		id := len(items)
		kinds = append(kinds, box("infe", "\x02\x00\x00\x01", shorts(id, 0), []byte("hvc1\x00"))...)
		links, references = append(append(links, shorts(id)...), 2, 0x81, 2), append(references, shorts(id)...)
	}
	properties := box("ipco", "",
		box("hvcC", "", boxBody(tileAt(image.Point{}), "hvcC")),
		box("ispe", version0, words(side, side)),
		box("ispe", version0, words(size.X, size.Y)))

	head := func(at int) []byte {
		var locations []byte
		for i, item := range items {
			locations = append(append(locations, shorts(i+1, 0, 1)...), words(at, len(item))...)
			at += len(item)
		}
		return slices.Concat(box("ftyp", "heic"+version0+"mif1heic"), box("meta", version0,
			box("hdlr", version0+version0+"pict", make([]byte, 13)),
			box("pitm", version0, shorts(1)),
			box("iloc", version0+"\x44\x00", shorts(len(items)), locations),
			box("iinf", version0, shorts(len(items)), kinds),
			box("iref", version0, box("dimg", "", references)),
			box("iprp", "", properties, box("ipma", version0, words(len(items)), links))))
	}
	return append(head(len(head(0))+boxHeader), box("mdat", "", items...)...)
}

const boxHeader = 8

func boxBody(file []byte, name string) []byte {
	start := bytes.Index(file, []byte(name)) - 4
	return file[start:][boxHeader:binary.BigEndian.Uint32(file[start:])]
}

func box(name, fields string, contents ...[]byte) []byte {
	body := slices.Concat(contents...)
	return slices.Concat(words(boxHeader+len(fields)+len(body)), []byte(name+fields), body)
}

func shorts(values ...int) (data []byte) {
	for _, v := range values {
		data = append(data, byte(v>>8), byte(v))
	}
	return data
}

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = append(data, shorts(v>>16, v)...)
	}
	return data
}
