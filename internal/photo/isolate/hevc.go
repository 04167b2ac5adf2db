package isolate

import (
	"encoding/binary"
	"image"
	"slices"
)

// HEVCImage is one coded picture of a HEIC file: all of it, or a tile.
type HEVCImage struct {
	// Size is what the coded data decodes to.
	Size image.Point
	// Config is the fixed fields of its hvcC property.
	Config [22]byte
	// Units are the NAL units of that property and then of the coded data. None is empty.
	Units [][]byte
}

// DeepImage is a decoded picture of more than 8 bits a sample.
type DeepImage struct {
	*image.YCbCr
	Fractions Fractions
}

// Fractions are what was cut from the samples at the same offsets, in 256ths.
type Fractions struct{ Y, Cb, Cr []byte }

// asFile wraps the picture in the plainest HEIC file, declared to be of a size.
// The embedded libheif so never parses an uploaded container, and has no
// transform to apply. The parameter sets go with the data.
func (img HEVCImage) asFile(size image.Point) []byte {
	const version0, version2, item1 = "\x00\x00\x00\x00", "\x02\x00\x00\x00", "\x00\x01"
	const one, none = "\x00\x01", "\x00\x00"
	var data []byte
	for _, unit := range img.Units {
		data = append(append(data, words(len(unit))...), unit...)
	}
	head := func(dataAt int) []byte {
		return slices.Concat(
			box("ftyp", "heic"+version0+"mif1heic"),
			box("meta", version0,
				box("hdlr", version0+version0+"pict", make([]byte, 13)),
				box("pitm", version0+item1),
				// Offsets and lengths take four bytes, and the one item has one extent, in this file.
				box("iloc", version0+"\x44\x00"+one+item1+none+one, words(dataAt, len(data))),
				box("iinf", version0+one, box("infe", version2+item1+none+"hvc1\x00")),
				box("iprp", "",
					box("ipco", "", box("hvcC", string(img.Config[:])+"\x00"), box("ispe", version0, words(size.X, size.Y))),
					// The item has both properties, and the first is essential.
					box("ipma", version0+none+one+item1+"\x02\x81\x02"))))
	}
	const boxHeader = 8
	return append(head(len(head(0))+boxHeader), box("mdat", "", data)...)
}

func box(name, fields string, contents ...[]byte) []byte {
	body := slices.Concat(append([][]byte{words(0), []byte(name + fields)}, contents...)...)
	copy(body, words(len(body)))
	return body
}

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(v))
	}
	return data
}
