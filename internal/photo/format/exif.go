package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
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
	tagDescription     = 0x010e
	tagMake            = 0x010f
	tagModel           = 0x0110
	tagOrientation     = 0x0112
	tagSamples         = 0x0115
	tagPlanar          = 0x011c
	tagFaxOptions      = 0x0124
	tagArtist          = 0x013b
	tagExtraSamples    = 0x0152
	tagXMP             = 0x02bc
	tagCopyright       = 0x8298
	tagExposure        = 0x829a
	tagAperture        = 0x829d
	tagIPTC            = 0x83bb
	tagEXIFDirectory   = 0x8769
	tagProfile         = 0x8773
	tagISO             = 0x8827
	tagExposureIndex   = 0x8832
	tagTakenAt         = 0x9003
	tagTakenAtOffset   = 0x9011
	tagFocalLength     = 0x920a
	tagTakenAtFraction = 0x9291
	tagLens            = 0xa434
)

// tiffTypeSizes covers bytes, text, 16- and 32-bit numbers, fractions, raw data, directory offsets and UTF-8.
var tiffTypeSizes = map[uint16]int64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 7: 1, 10: 8, 13: 4, 129: 1}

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

// text returns a value as far as its first NUL.
func (d directory) text(tag uint16) string {
	value := d.value(tag)
	value, _, _ = bytes.Cut(value[:min(len(value), maxMetadataBytes)], []byte{0})
	return strings.TrimRight(string(value), " ")
}

// fraction returns a rational value such as "28/10", or "".
func (d directory) fraction(tag uint16) string {
	value := d.value(tag)
	if len(value) != 8 {
		return ""
	}
	return fmt.Sprintf("%d/%d", d.order.Uint32(value), d.order.Uint32(value[4:]))
}

func exifDirectory(exif []byte) directory {
	return firstDirectory(bytes.TrimPrefix(exif, []byte(exifPrefix)))
}

func exifOrientation(exif []byte) Orientation {
	return exifOrientations[exifDirectory(exif).number(tagOrientation)]
}

func (m *Metadata) readEXIF(exif []byte) {
	image := exifDirectory(exif)
	camera := image.at(image.number(tagEXIFDirectory))
	m.TakenAt = parseEXIFTime(camera.text(tagTakenAt), camera.text(tagTakenAtFraction), camera.text(tagTakenAtOffset))
	m.add(Make, image.text(tagMake))
	m.add(Model, image.text(tagModel))
	m.add(Artist, image.text(tagArtist))
	m.add(Copyright, image.text(tagCopyright))
	m.add(Description, image.text(tagDescription))
	m.add(Lens, camera.text(tagLens))
	m.add(Exposure, camera.fraction(tagExposure))
	m.add(Aperture, camera.fraction(tagAperture))
	m.add(FocalLength, camera.fraction(tagFocalLength))
	// The first tag holds 16 bits, so a camera that goes higher fills it and uses the second.
	iso := camera.number(tagISO)
	if iso == math.MaxUint16 {
		iso = max(iso, camera.number(tagExposureIndex))
	}
	if iso > 0 {
		m.add(ISO, fmt.Sprint(iso))
	}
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
