package photo_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// These tests plant the secret inside the parts of a file that are kept, where no pixel depends on it.

func wantSamePixels(t *testing.T, got, want image.Image) {
	t.Helper()
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if distance(got.At(x, y), want.At(x, y)) > 0 {
				t.Fatalf("pixel %d,%d = %v, want %v", x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
}

// spelling returns a picture whose palette has the marker after its four colours. It shows just the given entries.
func spelling(alpha byte, shown ...byte) *image.Paletted {
	colours := color.Palette{red, green, blue, yellow}
	for letters := range slices.Chunk([]byte(marker), 3) {
		colours = append(colours, color.NRGBA{letters[0], letters[1], letters[2], alpha})
	}
	img := image.NewPaletted(image.Rect(0, 0, len(shown), 1), colours)
	copy(img.Pix, shown)
	return img
}

func TestMarkersInPNGPalettes(t *testing.T) {
	unused := spelling(0xff, 0, 1, 2, 3)
	opacities := spelling(0xff, 0, 1, 2, 3)
	for _, letter := range []byte(marker) {
		opacities.Palette = append(opacities.Palette, color.NRGBA{A: letter})
	}
	for name, img := range map[string]*image.Paletted{
		"unused colours": unused, "unused opacities": opacities, "invisible colours": spelling(0, 0, 4, 5, 6, 7, 8, 9, 10, 11),
	} {
		t.Run(name, func(t *testing.T) { wantSamePixels(t, decode(t, process(t, pngOf(t, img)).Full), img) })
	}

	first, second := spelling(0xff, 0, 1), spelling(0xff, 2, 3)
	animation := apngOf(t, first, second)
	// Without its control chunk, the first picture is only for viewers that know no animation.
	control := bytes.Index(animation, []byte("fcTL")) - 4
	withFallback := withStream(slices.Concat(animation[:control], animation[control+38:]), "acTL", func([]byte) []byte { return words(1, 0) })
	for name, upload := range map[string][]byte{"animation": animation, "animation with a fallback": withFallback} {
		t.Run(name, func(t *testing.T) {
			got := decode(t, process(t, upload).Full).(*image.Paletted)
			for i, want := range upright {
				wantEqual(t, "distance", distance(got.Palette[i], want), 0)
			}
		})
	}
}

func TestMarkersInGIFPalettes(t *testing.T) {
	frames := []*image.Paletted{spelling(0xff, 0, 1), spelling(0xff, 2, 3)}
	for name, global := range map[string]color.Model{
		"local": nil, "global": frames[0].Palette, "global and unused": frames[0].Palette[1:],
	} {
		t.Run(name, func(t *testing.T) {
			upload := encoded(t, func(w io.Writer, _ image.Image) error {
				return gif.EncodeAll(w, &gif.GIF{Image: frames, Delay: []int{1, 1}, Config: image.Config{ColorModel: global, Width: 2, Height: 1}})
			}, nil)
			got, err := gif.DecodeAll(bytes.NewReader(process(t, upload).Full.Data))
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range frames {
				wantSamePixels(t, got.Image[i], want)
			}
		})
	}
}

func TestMarkersInRepeatedGIFExtensions(t *testing.T) {
	const header, loop, control = 13 + 12, "!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00", "!\xf9\x04\x00\x0a\x00\x00\x00"
	const spare = "!\xf9\x04SECR\x00!\xff\x0bNETSCAPE2.0\x03\x01ET\x00"
	still := rawGIF(fixtureSize, bytes.Clone)
	checkPlaces(t, inserted(still, header, loop+control), 1, map[string][]byte{
		"before the frame": inserted(still, header, loop+spare+control),
		"after the frame":  inserted(inserted(still, len(still)-1, spare), header, loop+control),
	})
}

func TestMarkersInPNGDisplayChunks(t *testing.T) {
	clean, places := pngOf(t, noise(image.Pt(8, 8), true)), map[string][]byte{}
	for name, length := range map[string]int{"bKGD": 6, "cHRM": 32, "cICP": 4, "cLLI": 8, "gAMA": 4, "mDCV": 24, "pHYs": 9, "sBIT": 3, "sRGB": 1} {
		places[name] = withChunk(clean, name, (marker + marker)[:length])
	}
	checkPlaces(t, clean, 12, places)

	for name, body := range map[string][]byte{
		"cHRM": words(31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000), "cICP": {9, 16, 0, 1}, "cLLI": words(1e7, 4e6),
		"gAMA": words(45455), "pHYs": append(words(5669, 5669), 1), "sBIT": {5, 6, 5}, "sRGB": {0},
	} {
		upload := withChunk(clean, name, string(body))
		wantEqual(t, "a true "+name, process(t, upload).Full.Data, upload)
	}
}

func TestAPNGFrameWithTwoPicturesIsDamage(t *testing.T) {
	img := noise(image.Pt(8, 8), false)
	animation := apngOf(t, img, img)
	control := bytes.LastIndex(animation, []byte("fcTL")) - 4
	upload := withStream(slices.Concat(animation[:control], animation[control+38:]), "acTL", func([]byte) []byte { return words(1, 0) })
	wantRefused(t, upload, blog.DamagedImage, "PNG")
}

func TestMarkersInUnusedJPEGTables(t *testing.T) {
	const huffman, quantisation, restart = 0xc4, 0xdb, 0xdd
	steps := strings.Repeat(marker, 3)[:64]
	codes := string(append(make([]byte, 15), byte(len(marker)))) + marker
	for name, upload := range map[string][]byte{"baseline": jpegOf(t, noise(image.Pt(24, 16), true)), "restarts": fixture(t, "restart.jpg")} {
		t.Run(name, func(t *testing.T) {
			clean := process(t, upload).Full.Data
			places := map[string][]byte{
				"spare quantisation":    withSegment(clean, quantisation, "\x03"+steps),
				"replaced quantisation": withSegment(clean, quantisation, "\x00"+steps),
				"spare Huffman":         withSegment(clean, huffman, "\x13"+codes),
				"replaced Huffman":      withSegment(clean, huffman, "\x10"+codes),
			}
			if name == "restarts" {
				places["replaced interval"] = withSegment(clean, restart, "SE")
			}
			checkPlaces(t, clean, 2, places)
		})
	}
}

func TestMarkersInJPEGHeaders(t *testing.T) {
	const jfif, adobe = "JFIF\x00\x01\x01\x01\x00\x48\x00\x48\x00\x00", "Adobe\x00\x64\x00\x00\x00\x00\x01"
	plain := jpegOf(t, upright.image(fixtureSize))
	clean := withSegment(withSegment(plain, 0xee, adobe), 0xe0, jfif)
	wantEqual(t, "served bytes", process(t, clean).Full.Data, clean)
	repeated := withSegment(withSegment(withSegment(withSegment(plain, 0xe0, jfif), 0xee, adobe), 0xee, adobe), 0xe0, jfif)
	wantEqual(t, "with each header twice", process(t, repeated).Full.Data, clean)

	for name, upload := range map[string][]byte{
		"JFIF":  overwritten(clean, "JFIF", 5, []byte(secret)),
		"Adobe": overwritten(clean, "Adobe", 5, []byte(secret)),
		// The last symbols of a table have the longest codes, which a plain picture has no use for.
		"unused Huffman symbols": overwritten(clean, "\xf5\xf6\xf7\xf8\xf9\xfa", 0, []byte(secret)),
	} {
		t.Run(name, func(t *testing.T) { wantQuarters(t, process(t, upload).Full, upright) })
	}
}

func TestJPEGScanThatALaterOneCoversIsNotServed(t *testing.T) {
	clean := process(t, fixture(t, "progressive.jpg")).Full.Data
	start := bytes.Index(clean, []byte("\xff\xda"))
	scan, _, _ := bytes.Cut(clean[start:], []byte("\xff\xc4"))
	got := process(t, inserted(clean, start, string(scan))).Full
	wantQuarters(t, got, upright)
	if bytes.Count(got.Data, scan) > 1 {
		t.Error("both scans are served")
	}
}

// insideWebP inserts the marker into the last chunk of a name, where at says, and lengthens all that holds it.
func insideWebP(file []byte, name string, at func(body []byte) int) []byte {
	start := bytes.LastIndex(file, []byte(name))
	file = bytes.Clone(file)
	offset := at(file[start+8:][:binary.LittleEndian.Uint32(file[start+4:])])
	for _, holder := range []int{0, bytes.LastIndex(file[:start], []byte("ANMF")), start} {
		if holder >= 0 {
			binary.LittleEndian.PutUint32(file[holder+4:], binary.LittleEndian.Uint32(file[holder+4:])+uint32(len(marker)))
		}
	}
	return inserted(file, start+8+offset, marker)
}

func TestMarkersInWebPCodedData(t *testing.T) {
	end := func(body []byte) int { return len(body) }
	for name, tt := range map[string]struct {
		file, chunk string
		at          func([]byte) int
	}{
		"alpha":                  {"alpha.webp", "ALPH", end},
		"lossless":               {"lossless.webp", "VP8L", end},
		"a later lossless frame": {"animated-alpha.webp", "VP8L", end},
	} {
		t.Run(name, func(t *testing.T) {
			clean := process(t, fixture(t, tt.file))
			got := process(t, insideWebP(clean.Full.Data, tt.chunk, tt.at))
			wantEqual(t, "type", got.Full.ContentType, "image/webp")
			wantEqual(t, "pixels", firstFrame(t, got.Full.Data), firstFrame(t, clean.Full.Data))
		})
	}
}

func firstFrame(t *testing.T, served []byte) image.Image {
	t.Helper()
	file, err := format.Parse(served)
	if err != nil {
		t.Fatal(err)
	}
	img, err := file.Decode(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// longGIF returns an animation of so many frames of a million pixels.
func longGIF(t *testing.T, frames int) []byte {
	still := encoded(t, func(w io.Writer, img image.Image) error { return gif.Encode(w, img, nil) },
		image.NewPaletted(image.Rect(0, 0, 1000, 1000), color.Palette{color.Black, color.Black}))
	const header = 13 + 6
	return slices.Concat(still[:header], bytes.Repeat(still[header:len(still)-1], frames), []byte(";"))
}

func TestAnimationTooLongToCheckIsRefused(t *testing.T) {
	wantRefused(t, longGIF(t, 1001), blog.TooLarge, "1000 million pixels")
}
