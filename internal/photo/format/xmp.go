package format

import (
	"bytes"
	"encoding/xml"
	"strings"
)

const (
	rdfSpace    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	dublinSpace = "http://purl.org/dc/elements/1.1/"
	tiffSpace   = "http://ns.adobe.com/tiff/1.0/"
	exifSpace   = "http://ns.adobe.com/exif/1.0/"
	cipaSpace   = "http://cipa.jp/exif/1.0/"
	iptcSpace   = "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"
)

// xmpFields is keyed by a property's namespace and name.
var xmpFields = map[string]Field{
	tiffSpace + "Make":                    Make,
	tiffSpace + "Model":                   Model,
	cipaSpace + "LensModel":               Lens,
	exifSpace + "aux/Lens":                Lens,
	exifSpace + "ExposureTime":            Exposure,
	exifSpace + "FNumber":                 Aperture,
	exifSpace + "ISOSpeedRatings":         ISO,
	cipaSpace + "PhotographicSensitivity": ISO,
	exifSpace + "FocalLength":             FocalLength,
	dublinSpace + "creator":               Artist,
	dublinSpace + "rights":                Copyright,
	dublinSpace + "description":           Description,
	dublinSpace + "title":                 Title,
	iptcSpace + "AltTextAccessibility":    Alt,
}

// xmpPacket is the picture's own properties, which are attributes or children of
// a Description. Deeper ones are of the documents that it was made from.
type xmpPacket struct {
	Descriptions []struct {
		Attributes []xml.Attr `xml:",any,attr"`
		Properties []struct {
			XMLName xml.Name
			Text    string `xml:",chardata"`
			// Languages begins with the default one.
			Languages []string `xml:"Alt>li"`
			Sequence  []string `xml:"Seq>li"`
		} `xml:",any"`
	} `xml:"Description"`
}

// readXMP takes the packet that begins in block, whatever follows it.
func (m *Metadata) readXMP(block []byte) {
	// Parsed XML takes many times its length, and only an editor's history makes a packet longer.
	const longest = 256 << 10
	var packet xmpPacket
	decoder := xml.NewDecoder(bytes.NewReader(block[:min(len(block), longest)]))
	for {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		if start, ok := token.(xml.StartElement); ok && start.Name == (xml.Name{Space: rdfSpace, Local: "RDF"}) {
			_ = decoder.DecodeElement(&packet, &start) // The descriptions before a fault still count.
			break
		}
	}
	for _, description := range packet.Descriptions {
		for _, attribute := range description.Attributes {
			m.add(xmpFields[attribute.Name.Space+attribute.Name.Local], attribute.Value)
		}
		for _, property := range description.Properties {
			field := xmpFields[property.XMLName.Space+property.XMLName.Local]
			m.add(field, strings.TrimSpace(property.Text))
			m.add(field, strings.Join(property.Sequence, ", "))
			for _, text := range property.Languages {
				m.add(field, text)
			}
		}
	}
}
