package photo_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
	"github.com/img2web/img2web/internal/photo/profile"
)

// These tests plant the secret in each place that a format has, and process checks that none is served.

// marker is long enough to show even if a few of its first bytes are taken for pixels.
var marker = strings.Repeat(secret, 4)

// trailers are what cameras and editors append, including bytes that pass for a file's own structure.
var trailers = map[string]string{
	"nothing":         "",
	"text":            marker,
	"zeros and text":  "\x00\x00\x00\x00" + marker,
	"JPEG end marker": marker + "\xff\xd9",
	"JPEG restart":    marker + "\xff\xd0" + marker,
	"JPEG segments":   "\xff\xdb\x00\x1a" + marker + "\xff\xc0\x00\x05" + marker + "\xff\xda\x7f\xff" + marker,
	"another JPEG":    marker + "\xff\xd8\xff\xfe\x00\x1a" + marker + "\xff\xd9",
	"PNG chunks":      string(slices.Concat(pngChunk("tEXt", []byte(marker)), pngChunk("IEND", []byte(marker)))),
}

// checkPlaces tries each file with every trailer, both after its end marker
// and instead of it. Each must be served as the clean file is.
func checkPlaces(t *testing.T, clean []byte, endMarker int, places map[string][]byte) {
	t.Helper()
	want := process(t, clean).Full
	places["nowhere"] = clean
	for place, file := range places {
		t.Run(place, func(t *testing.T) {
			for name, trailer := range trailers {
				for _, cut := range slices.Compact([]int{0, endMarker}) {
					got := process(t, slices.Concat(file[:len(file)-cut], []byte(trailer))).Full
					wantEqual(t, fmt.Sprintf("with %s after all but %d bytes", name, cut), got, want)
				}
			}
		})
	}
}

func inserted(file []byte, at int, what string) []byte {
	return slices.Concat(file[:at], []byte(what), file[at:])
}

func TestMarkersInJPEG(t *testing.T) {
	size := image.Pt(24, 16)
	grey := image.NewGray(image.Rectangle{Max: size})
	copy(grey.Pix, noise(size, true).Pix)
	for name, upload := range map[string][]byte{
		"baseline": jpegOf(t, noise(size, true)), "grey": jpegOf(t, grey),
		"progressive": fixture(t, "progressive.jpg"), "restarts": fixture(t, "restart.jpg"),
	} {
		t.Run(name, func(t *testing.T) {
			clean := process(t, upload).Full.Data
			// One file has stray bytes before every marker, and the other every kind of segment there.
			var segments strings.Builder
			for kind := 0xe0; kind <= 0xfe; kind++ {
				if kind != 0xf7 { // That one begins a JPEG-LS frame.
					segments.Write(withSegment([]byte("--"), byte(kind), marker)[2:])
				}
			}
			stray, described := clean, clean
			for at := len(clean) - 2; at > 2; at-- {
				if kind := clean[at+1]; clean[at] == 0xff && kind >= 0xc0 && kind <= 0xdd {
					if stray = inserted(stray, at, marker); kind < 0xd0 || kind > 0xd7 {
						described = inserted(described, at, segments.String())
					}
				}
			}
			checkPlaces(t, clean, 2, map[string][]byte{"stray bytes": stray, "segments": described})
		})
	}
}

func TestMarkersInJPEGTablesAreDamage(t *testing.T) {
	const huffman, quantisation, restart = 0xc4, 0xdb, 0xdd
	for _, kind := range []byte{huffman, quantisation, restart} {
		body := strings.Repeat(marker, 3)[:65] // The length of one table.
		wantRefused(t, withSegment(jpegOf(t, upright.image(fixtureSize)), kind, body), blog.DamagedImage, "JPEG")
	}
}

func TestMarkersInPNG(t *testing.T) {
	img := noise(image.Pt(8, 8), false)
	for name, tt := range map[string]struct {
		clean  []byte
		pixels string
		prefix int
	}{"still": {pngOf(t, img), "IDAT", 0}, "animation": {apngOf(t, img, img), "fdAT", 4}} {
		t.Run(name, func(t *testing.T) {
			var chunks []byte
			for kind := range strings.FieldsSeq("tEXt zTXt iTXt eXIf tIME sPLT hIST caBX iDOT prVt PRIV PLTE tRNS IHDR iCCP sRGB pHYs bKGD") {
				chunks = append(chunks, pngChunk(kind, []byte(marker))...)
			}
			end := len(tt.clean) - 12
			checkPlaces(t, tt.clean, 12, map[string][]byte{
				"chunks before the pixels": inserted(tt.clean, afterPNGHeader, string(chunks)),
				"chunks after the pixels":  inserted(tt.clean, end, string(chunks)),
				"after the zlib stream":    withStream(tt.clean, tt.pixels, func(body []byte) []byte { return append(body, marker...) }),
				"a chunk after the stream": inserted(tt.clean, end, string(pngChunk(tt.pixels, append(words(9)[:tt.prefix], marker...)))),
			})
			rows := withStream(tt.clean, tt.pixels, withMoreRows(t, tt.prefix, marker))
			otherRows := withStream(tt.clean, tt.pixels, withMoreRows(t, tt.prefix, "other"))
			checkPlaces(t, otherRows, 12, map[string][]byte{"after the last row": rows})
		})
	}
}

func TestMarkersInGIF(t *testing.T) {
	still := rawGIF(fixtureSize, bytes.Clone)
	const header = 13 + 12
	block := string([]byte{byte(len(marker))}) + marker
	starts := []string{"\xfe", "\x01", "\x99", "\xf9", "\xff\x0bXMP DataXMP", "\xff\x0bNETSCAPE2.0\x03\x01\x00\x00"}
	extensions := "!" + strings.Join(starts, block+"\x00!") + block + "\x00"
	for name, clean := range map[string][]byte{"still": still, "animation": slices.Concat(still[:len(still)-1], still[header:])} {
		t.Run(name, func(t *testing.T) {
			more := rawGIF(fixtureSize, func(p []byte) []byte { return append(p, marker...) })
			checkPlaces(t, clean, 1, map[string][]byte{
				"extensions before the frames": inserted(clean, header, extensions),
				"extensions after a frame":     inserted(clean, len(still)-1, extensions),
				"after the last code":          inserted(clean, len(clean)-2, block),
				"after the last pixel":         slices.Concat(clean[:len(clean)-len(still)+header], more[header:]),
			})
		})
	}
}

func TestMarkersInWebP(t *testing.T) {
	chunk := func(name string) string {
		return string(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(marker)))) + marker
	}
	// grown adds to the end of a file, and to the length of each chunk that ends there.
	grown := func(file []byte, more string, starts ...int) []byte {
		file = append(bytes.Clone(file), more...)
		for _, start := range append(starts, 0) {
			binary.LittleEndian.PutUint32(file[start+4:], uint32(len(file)-start-8))
		}
		return file
	}
	for _, name := range []string{"alpha.webp", "lossless.webp", "animated.webp"} {
		t.Run(name, func(t *testing.T) {
			clean := process(t, fixture(t, name)).Full.Data
			const afterHeader = 30
			chunks := chunk("EXIF") + chunk("XMP ") + chunk("ICCP") + chunk("C2PA")
			places := map[string][]byte{
				"chunks before the pixels": grown(inserted(clean, afterHeader, chunks), ""),
				"chunks after the pixels":  grown(clean, chunks),
			}
			if frame := bytes.LastIndex(clean, []byte("ANMF")); frame >= 0 {
				places["chunks in a frame"] = grown(clean, chunks, frame)
			}
			checkPlaces(t, clean, 0, places)
		})
	}
}

// The formats that are always encoded again. HEIC and AVIF have the secret in their fixtures.
func TestMarkersInBMPAndTIFF(t *testing.T) {
	img := upright.image(image.Pt(16, 16))
	checkPlaces(t, encoded(t, bmp.Encode, img), 0, map[string][]byte{})
	checkPlaces(t, encoded(t, func(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }, img), 0, map[string][]byte{})
	checkPlaces(t, fixture(t, "p3-sideways.tif"), 0, map[string][]byte{})
}

// withTag puts a tag in the place of a profile's first, which is its description.
func withTag(icc []byte, name, data string) []byte {
	const firstEntry = 132
	tagged := slices.Concat(icc, []byte(data))
	copy(tagged[firstEntry:], append([]byte(name), words(len(icc), len(data))...))
	return tagged
}

func TestMarkersInProfiles(t *testing.T) {
	p3, img := profile.FromCodePoints(12, 13), upright.image(image.Pt(16, 16))
	last := 132 + 12*(int(p3[131])-1) // The last tag's entry; its data ends the profile.
	start := int(binary.BigEndian.Uint32(p3[last+4:]))
	gap := inserted(p3, start, marker)
	copy(gap[last+4:], words(start+len(marker)))
	private := slices.Concat(p3, []byte(marker))
	copy(private[last:], append([]byte("mmod"), words(len(p3), len(marker))...))

	uploads := map[string][]byte{
		"the name in a PNG": withStream(format.PNGWithProfile(pngOf(t, img), p3), "iCCP", func(body []byte) []byte {
			return append([]byte(marker), body...)
		}),
	}
	for place, icc := range map[string][]byte{
		"between tags": gap, "a private tag": private, "after the tags": slices.Concat(p3, []byte(marker)),
		"the header's spare bytes": overwritten(p3, "acsp", 64, []byte(marker)),
		"the header's fields":      overwritten(p3, "acsp", 4, []byte(marker)),
		"the header's date":        overwritten(p3, "acsp", -12, []byte(marker[:12])),
		"the header's white":       overwritten(p3, "acsp", 32, []byte(marker[:12])),
		"the header's checksum":    overwritten(p3, "acsp", 48, []byte(marker[:16])),
		"the description":          withTag(p3, "desc", "text\x00\x00\x00\x00"+marker),
		"the copyright":            withTag(p3, "cprt", "text\x00\x00\x00\x00"+marker),
		"the maker":                withTag(p3, "dmnd", "text\x00\x00\x00\x00"+marker),
		"the viewing conditions":   withTag(p3, "view", "view\x00\x00\x00\x00"+marker),
		"the end of a colour":      withTag(p3, "wtpt", "XYZ \x00\x00\x00\x00"+string(words(63190, 65536, 54061))+marker),
		"the end of a curve":       withTag(p3, "rTRC", "curv\x00\x00\x00\x00"+string(words(1))+"\x02\x33"+marker),
		"a curve for grey":         withTag(p3, "kTRC", "curv\x00\x00\x00\x00"+string(words(len(marker)/2))+marker),
	} {
		maps.Copy(uploads, map[string][]byte{
			place + " in a JPEG":        format.JPEGWithProfile(jpegOf(t, img), icc),
			place + " in a turned JPEG": format.JPEGWithProfile(withOrientation(jpegOf(t, img), 3), icc),
			place + " in a PNG":         format.PNGWithProfile(pngOf(t, img), icc),
		})
	}
	for name, upload := range uploads {
		t.Run(name, func(t *testing.T) {
			// A PNG's profile is compressed.
			served, err := format.Parse(process(t, upload).Full.Data)
			if err != nil || served.Profile == nil || bytes.Contains(served.Profile, []byte(secret)) {
				t.Errorf("the profile is lost, or holds the marker: error %v", err)
			}
		})
	}
}
