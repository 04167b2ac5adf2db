package format

import (
	"bytes"
	"unicode/utf8"

	"github.com/bep/imagemeta"
	"golang.org/x/text/encoding/charmap"
)

var iptcFields = map[string]Field{"By-line": Artist, "CopyrightNotice": Copyright, "Caption-Abstract": Description, "ObjectName": Title}

// iptcSource is a file in a format that may hold IPTC records.
type iptcSource struct {
	file   []byte
	format imagemeta.ImageFormat
}

func (m *Metadata) readIPTC(source iptcSource) {
	if source.file == nil {
		return
	}
	// The library bounds the number and length of records. Those before a fault still count.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(source.file), ImageFormat: source.format, Sources: imagemeta.IPTC,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return iptcFields[tag.Tag] != 0 || tag.Tag == "CodedCharacterSet" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			text, _ := tag.Value.(string)
			m.add(iptcFields[tag.Tag], asStored(text))
			return nil
		},
	})
}

// asStored undoes the library's reading of UTF-8 as Latin-1. Many programs
// write it without the record that says so.
func asStored(text string) string {
	stored, err := charmap.ISO8859_1.NewEncoder().String(text)
	if err != nil {
		return text
	}
	if utf8.ValidString(stored) {
		return stored
	}
	return text
}
