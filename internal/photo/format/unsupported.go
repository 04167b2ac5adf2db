package format

import "github.com/img2web/img2web/internal/blog"

// unsupportedFormats are known only so that a refusal can name them.
var unsupportedFormats = []struct {
	name    string
	matches func(head []byte) bool
}{
	{"JPEG XL", startsWith("\xff\x0a", "\x00\x00\x00\x0cJXL \r\n\x87\n")},
	{"JPEG 2000", startsWith("\xff\x4f\xff\x51", "\x00\x00\x00\x0cjP  \r\n\x87\n")},
	{"JPEG XR", startsWith("II\xbc\x01")},
	{"BigTIFF", startsWith("II+\x00", "MM\x00+")},
	{"Photoshop", startsWith("8BPS\x00")},
	{"GIMP", startsWith("gimp xcf ")},
	{"OpenEXR", startsWith("v/1\x01")},
	{"Radiance HDR", startsWith("#?RADIANCE", "#?RGBE")},
	{"QOI", startsWith("qoif")},
	{"Netpbm", startsWith("P4\n", "P5\n", "P6\n", "P7\n")},
	{"camera raw", startsWith("FUJIFILMCCD-RAW", "IIRO", "IIRS", "MMOR", "IIU\x00", "II\x1a\x00\x00\x00HEAPCCDR", "FOVb", "\x00MRM")},
	{"camera raw", hasBrand("crx ")},
}

// Unsupported names the format of a picture that Parse does not read, or is "".
func Unsupported(head []byte) string {
	for _, f := range unsupportedFormats {
		if f.matches(head) {
			return f.name
		}
	}
	return ""
}

func unknownFormat(head []byte) error {
	const advice = "send JPEG, PNG, GIF, WebP, HEIC, AVIF, BMP or TIFF"
	if name := Unsupported(head); name != "" {
		return blog.Errorf(blog.UnsupportedFormat, "the %s format is not supported; %s", name, advice)
	}
	return blog.Errorf(blog.UnsupportedFormat, "the file is not an image in a known format; %s", advice)
}
