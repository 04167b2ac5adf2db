package format

import "time"

// Field is something that a file may say of its picture. None is a place or a serial number.
type Field int

// The fields. Those from Exposure to FocalLength are decimals, or fractions such as "28/10".
const (
	Make Field = iota + 1
	Model
	Lens
	Exposure
	Aperture
	ISO
	FocalLength
	Artist
	Copyright
	Description
	Title
	Alt
)

// Metadata is what a file says of its picture.
type Metadata struct {
	// TakenAt is by EXIF, and in the local zone if that gives no offset.
	TakenAt time.Time
	// Values has each field as XMP, IPTC, EXIF and a PNG's text give it, in
	// that order. They are unchecked, and in any encoding.
	Values map[Field][]string
}

// maxMetadataBytes is the most of a block that is parsed or inflated.
const maxMetadataBytes = 1 << 20

// metadataBlocks is where a file keeps its metadata. Any may be empty.
type metadataBlocks struct {
	exif, xmp, iptc []byte
	texts           map[Field][]byte
}

// found is File.metadata for blocks that took no work to find.
func (b metadataBlocks) found() metadataBlocks { return b }

// Metadata reads what is sound in the file's metadata, and passes over the rest.
func (f *File) Metadata() Metadata {
	if f.metadata == nil {
		return Metadata{}
	}
	blocks, m := f.metadata(), Metadata{Values: map[Field][]string{}}
	m.readXMP(blocks.xmp)
	m.readIPTC(blocks.iptc)
	m.readEXIF(blocks.exif)
	for field, text := range blocks.texts {
		m.add(field, string(text))
	}
	return m
}

// add ignores the zero Field, which is what a table gives for a tag that is not read.
func (m *Metadata) add(field Field, value string) {
	const mostValues, longest = 8, 64 << 10
	if field != 0 && value != "" && len(value) <= longest && len(m.Values[field]) < mostValues {
		m.Values[field] = append(m.Values[field], value)
	}
}
