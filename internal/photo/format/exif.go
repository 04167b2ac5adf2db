package format

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

const exifPrefix = "Exif\x00\x00"

// The TIFF tags that are read. An EXIF block is a TIFF file.
const (
	tagSubfileType     = 0x00fe
	tagWidth           = 0x0100
	tagCompression     = 0x0103
	tagPhotometric     = 0x0106
	tagFillOrder       = 0x010a
	tagOrientation     = 0x0112
	tagSamples         = 0x0115
	tagPlanar          = 0x011c
	tagFaxOptions      = 0x0124
	tagExtraSamples    = 0x0152
	tagEXIFDirectory   = 0x8769
	tagProfile         = 0x8773
	tagTakenAt         = 0x9003
	tagTakenAtOffset   = 0x9011
	tagTakenAtFraction = 0x9291
)

// tiffTypeSizes covers bytes, text, 16- and 32-bit numbers, raw data and directory offsets.
var tiffTypeSizes = map[uint16]int64{1: 1, 2: 1, 3: 2, 4: 4, 7: 1, 13: 4}

// directory is a table of TIFF tags. What is malformed reads as absent:
// broken metadata is no reason to refuse a picture.
type directory struct {
	file, entries []byte
	order         binary.ByteOrder
}

func firstDirectory(file []byte) directory {
	if len(file) < 8 {
		return directory{}
	}
	d := directory{file: file, order: binary.BigEndian}
	if file[0] == 'I' {
		d.order = binary.LittleEndian
	}
	return d.at(d.order.Uint32(file[4:]))
}

const tiffEntrySize = 12

// at returns the directory at an offset in the same file.
func (d directory) at(offset uint32) directory {
	d.entries = nil
	if count := section(d.file, int64(offset), 2); count != nil && offset > 0 {
		d.entries = section(d.file, int64(offset)+2, tiffEntrySize*int64(d.order.Uint16(count)))
	}
	return d
}

func (d directory) value(tag uint16) []byte {
	for entry := range slices.Chunk(d.entries, tiffEntrySize) {
		if d.order.Uint16(entry) != tag {
			continue
		}
		size := tiffTypeSizes[d.order.Uint16(entry[2:])] * int64(d.order.Uint32(entry[4:]))
		if size <= 4 {
			return entry[8:][:size]
		}
		return section(d.file, int64(d.order.Uint32(entry[8:])), size)
	}
	return nil
}

func (d directory) number(tag uint16) uint32 {
	switch value := d.value(tag); len(value) {
	case 2:
		return uint32(d.order.Uint16(value))
	case 4:
		return d.order.Uint32(value)
	}
	return 0
}

func (d directory) text(tag uint16) string {
	const longest = 32
	value := d.value(tag)
	return strings.TrimRight(string(value[:min(len(value), longest)]), "\x00 ")
}

// readEXIF returns the only two facts that are taken from an EXIF block.
func readEXIF(exif []byte) (Orientation, time.Time) {
	image := firstDirectory(bytes.TrimPrefix(exif, []byte(exifPrefix)))
	camera := image.at(image.number(tagEXIFDirectory))
	return exifOrientations[image.number(tagOrientation)],
		parseEXIFTime(camera.text(tagTakenAt), camera.text(tagTakenAtFraction), camera.text(tagTakenAtOffset))
}

func parseEXIFTime(local, fraction, offset string) time.Time {
	const layout = "2006:01:02 15:04:05"
	if _, err := time.Parse(layout, local+"."+fraction); err == nil {
		local += "." + fraction
	}
	if t, err := time.Parse(layout+"Z07:00", local+offset); err == nil {
		return t
	}
	t, _ := time.ParseInLocation(layout, local, time.Local) // Zero for the blanks of a camera whose clock was never set.
	return t
}
