package taken

import (
	"encoding/binary"
	"testing"
	"time"
)

func init() { time.Local = time.UTC }

func show(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format("2006-01-02 15:04:05.999")
}

var names = map[string]string{
	"IMG_20190704_123045.jpg":                          "2019-07-04 12:30:45",
	"IMG_20190704_123045_HDR (1).jpg":                  "2019-07-04 12:30:45",
	"IMG20190704123045.jpg":                            "2019-07-04 12:30:45",
	"IMG_20190704123045.jpg":                           "2019-07-04 12:30:45",
	"20190704_123045.jpg":                              "2019-07-04 12:30:45",
	"PXL_20190704_123045678.MP.jpg":                    "2019-07-04 12:30:45.678",
	"00001IMG_00001_BURST20190704123045.jpg":           "2019-07-04 12:30:45",
	"Screenshot_20190704-123045.png":                   "2019-07-04 12:30:45",
	"Screenshot_2019-07-04-12-30-45-123_com.maps.png":  "2019-07-04 12:30:45",
	"Screenshot 2019-07-04 at 1.30.45\u202fPM.png":     "2019-07-04 13:30:45",
	"Screen Shot 2019-07-04 at 12.30.45 AM.png":        "2019-07-04 00:30:45",
	"Bildschirmfoto 2019-07-04 um 09.30.45.png":        "2019-07-04 09:30:45",
	"Captura de pantalla 2019-07-04 a las 9.30.45.png": "2019-07-04 09:30:45",
	"2011-07-19 11.36.39.jpg":                          "2011-07-19 11:36:39",
	"signal-2018-08-21-100217.jpg":                     "2018-08-21 10:02:17",
	"photo_2019-07-04_12-30-45.jpg":                    "2019-07-04 12:30:45",
	"IMG-20190704-WA0007.jpg":                          "2019-07-04 12:00:00",
	"1985-06-01 wedding.tif":                           "1985-06-01 12:00:00",
	"DSC_20190704_0012.jpg":                            "2019-07-04 12:00:00",
	"IMG_20190704_996045.jpg":                          "2019-07-04 12:00:00",
	"IMG_20190231_123045.jpg":                          "",
	"IMG_2019.jpg":                                     "",
	"FB_IMG_1562243445000.jpg":                         "",
	"received_20190704123045678.jpeg":                  "",
	"20120304_10153201907041234_5_n.jpg":               "",
	"3f20190704ab.jpg":                                 "",
	"20190704-ab12-4c3d-8e4f-0a1b2c3d4e5f.jpg":         "",
}

func TestADateInAName(t *testing.T) {
	for name, want := range names {
		if got := show(InName(name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func xmp(attributes, children string) string {
	return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description xmlns:xap="http://ns.adobe.com/xap/1.0/" xmlns:exif="http://ns.adobe.com/exif/1.0/" ` +
		`xmlns:ps="http://ns.adobe.com/photoshop/1.0/" ` + attributes + `>` + children + `</rdf:Description></rdf:RDF></x:xmpmeta>`
}

func TestADateInXMP(t *testing.T) {
	for _, test := range []struct{ attributes, children, want string }{
		{`ps:DateCreated="2019-07-04T12:30:45+02:00"`, "", "2019-07-04 10:30:45"},
		{"", "<exif:DateTimeOriginal>\n 2019-07-04T12:30:45.25\n</exif:DateTimeOriginal>\n", "2019-07-04 12:30:45.25"},
		{`xap:CreateDate="2020-01-01T00:00:00Z" ps:DateCreated="1985-06"`, "", "1985-06-01 12:00:00"},
		{`xap:CreateDate="2019-07-04T12:30-05:00" exif:DateTimeOriginal="0000-00-00T00:00:00"`, "", "2019-07-04 17:30:00"},
		{`xap:CreateDate="2019:07:04 12:30:45"`, "", "2019-07-04 12:30:45"},
		{`xap:ModifyDate="2019-07-04T12:30:45Z" xap:MetadataDate="2019-07-04T12:30:45Z"`, "", ""},
		{"", `<xap:Pantry><rdf:Bag><rdf:li xap:CreateDate="2001-01-01"/></rdf:Bag></xap:Pantry>`, ""},
	} {
		if got := show(InXMP([]byte(xmp(test.attributes, test.children)))); got != test.want {
			t.Errorf("%s%s: got %q, want %q", test.attributes, test.children, got, test.want)
		}
	}
}

func jpegWith(segments map[byte]string) []byte {
	data := []byte("\xff\xd8")
	for marker, body := range segments {
		data = append(binary.BigEndian.AppendUint16(append(data, 0xff, marker), uint16(len(body)+2)), body...)
	}
	return append(data, "\xff\xda"...)
}

const (
	digitized = "Exif\x00\x00MM\x00*\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" +
		"\x00\x01\x90\x04\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" + "2020:01:02 03:04:05\x00"
	iptc = "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x1d\x1c\x02\x37\x00\x0819850601\x1c\x02\x3c\x00\x0b123045+0200\x00"
)

func TestTheTimeTakenComesBeforeTheTimeDigitized(t *testing.T) {
	for name, test := range map[string]struct {
		picture []byte
		want    string
	}{
		"digitized":        {jpegWith(map[byte]string{0xe1: digitized}), "2020-01-02 03:04:05"},
		"a scan with IPTC": {jpegWith(map[byte]string{0xe1: digitized, 0xed: iptc}), "1985-06-01 10:30:45"},
		"a PNG with XMP":   {[]byte("\x89PNG\r\n\x1a\n\x00\x00\x01\x00iTXt" + xmp(`ps:DateCreated="2019-07-04T12:30:45"`, "")), "2019-07-04 12:30:45"},
		"nothing":          {jpegWith(nil), ""},
	} {
		got := ""
		for _, at := range InPicture(test.picture) {
			if got == "" {
				got = show(at)
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func FuzzDates(f *testing.F) {
	f.Add(jpegWith(map[byte]string{0xe1: digitized, 0xed: iptc}))
	f.Add([]byte(digitized[6:]))
	f.Add([]byte("\x00\x00\x00\x10ftypheic\x00\x00\x00\x00\x00\x00\x00\x20meta\x00\x00\x00\x00\x00\x00\x00\x14iloc"))
	f.Add([]byte(xmp(`ps:DateCreated="2019-07-04T12:30:45+02:00"`, "<xap:CreateDate>2019</xap:CreateDate>")))
	f.Add([]byte("Screenshot 2019-07-04 at 1.30.45 PM.png"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, at := range append(InPicture(data), InXMP(data)) {
			if at.Location() != time.UTC {
				t.Errorf("%v is not in UTC", at)
			}
		}
		if at := InName(string(data)); !at.IsZero() && (at.Year() < 1900 || at.Year() > 2099) {
			t.Errorf("the name gives %v", at)
		}
	})
}

func TestATimeWithoutAnOffsetIsLocal(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("", 13*60*60)
	for want, at := range map[string]time.Time{
		"2019-07-03 23:30:45":     InName("IMG_20190704_123045.jpg"),
		"2019-07-03 23:00:00":     InName("IMG-20190704-WA0007.jpg"),
		"2019-07-04 12:30:45.678": InName("PXL_20190704_123045678.jpg"),
		"2019-07-03 23:30:00":     InXMP([]byte(xmp(`ps:DateCreated="2019-07-04T12:30"`, ""))),
		"2019-07-04 12:30:00":     InXMP([]byte(xmp(`ps:DateCreated="2019-07-04T12:30Z"`, ""))),
		"1985-05-31 23:00:00":     InXMP([]byte(xmp(`ps:DateCreated="1985-06"`, ""))),
		"2020-01-01 14:04:05":     InPicture(jpegWith(map[byte]string{0xe1: digitized}))[3],
	} {
		if got := show(at); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
