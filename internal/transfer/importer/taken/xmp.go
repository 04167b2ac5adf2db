package taken

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"time"
)

// MaxXMPBytes is the most of an XMP packet that is read.
const MaxXMPBytes = 1 << 20

var (
	xmpOriginal    = xml.Name{Space: "http://ns.adobe.com/exif/1.0/", Local: "DateTimeOriginal"}
	xmpDigitized   = xml.Name{Space: "http://ns.adobe.com/exif/1.0/", Local: "DateTimeDigitized"}
	xmpDateCreated = xml.Name{Space: "http://ns.adobe.com/photoshop/1.0/", Local: "DateCreated"}
	xmpCreated     = xml.Name{Space: "http://ns.adobe.com/xap/1.0/", Local: "CreateDate"}
)

// InXMP returns the date in an XMP sidecar. The date of a change does not count.
func InXMP(sidecar []byte) time.Time {
	dates := readXMP(sidecar)
	return cmp.Or(dates.taken(), dates[xmpDigitized], dates[xmpCreated])
}

type xmpDates map[xml.Name]time.Time

func (d xmpDates) taken() time.Time { return cmp.Or(d[xmpOriginal], d[xmpDateCreated]) }

// readXMP searches for the packet, which is plain text in every format so that this works.
func readXMP(data []byte) xmpDates {
	start := bytes.Index(data, []byte("<rdf:RDF"))
	if start < 0 {
		return nil
	}
	packet := data[start:]
	decoder := xml.NewDecoder(bytes.NewReader(packet[:min(len(packet), MaxXMPBytes)]))
	dates := xmpDates{}
	var element xml.Name
	for depth := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return dates
		}
		// A picture's own properties are attributes or children of RDF's
		// Description. Deeper ones are of the documents that it was made from.
		switch token := token.(type) {
		case xml.StartElement:
			element = token.Name
			if depth++; depth == 2 {
				for _, attribute := range token.Attr {
					dates.add(attribute.Name, attribute.Value)
				}
			}
		case xml.CharData:
			if depth == 3 {
				dates.add(element, string(token))
			}
		case xml.EndElement:
			if depth--; depth == 0 {
				return dates
			}
		}
	}
}

func (d xmpDates) add(name xml.Name, value string) {
	switch name {
	case xmpOriginal, xmpDigitized, xmpDateCreated, xmpCreated:
		d[name] = cmp.Or(d[name], parse(value))
	}
}
