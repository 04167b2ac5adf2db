package profile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"testing"
)

var display = header{version: [2]byte{4, 0x30}, class: "mntr", space: RGB, connection: "XYZ "}

// tables returns a tag of each type of table, with spare wherever it has room.
func tables(spare string) map[string][]byte {
	const channels = "\x03\x03"
	reserved := spare[:4]
	identity := numbers("", 1, 0, 0, 0, 1, 0, 0, 0, 1)
	grid := func(size int) []byte { return bytes.Repeat([]byte{0x40}, 2*2*2*3*size) }
	ramps := bytes.Repeat([]byte{0, 0, 0xff, 0xff}, 3)
	curves := bytes.Repeat([]byte("curv"+reserved+"\x00\x00\x00\x01\x01\x00"+spare[:2]), 3)
	staged := []byte(reserved + channels + "\x00\x00" + string(make([]byte, 20)))
	for i, stage := range [][]byte{
		curves, append(bytes.Clone(identity), make([]byte, 12)...), curves,
		slices.Concat([]byte("\x02\x02\x02"+spare[:13]+"\x02"+spare[:3]), grid(2)), curves[:len(curves)-2],
	} {
		staged = append(staged, spare...)
		binary.BigEndian.PutUint32(staged[8+4*i:], uint32(4+len(staged)))
		staged = append(staged, stage...)
	}
	return map[string][]byte{
		"mft1": slices.Concat([]byte("mft1"+reserved+channels+"\x02\x00"), identity, bytes.Repeat([]byte{9}, 768), grid(1), bytes.Repeat([]byte{9}, 768)),
		"mft2": slices.Concat([]byte("mft2"+reserved+channels+"\x02\x00"), identity, []byte{0, 2, 0, 2}, ramps, grid(2), ramps),
		"mAB ": append([]byte("mAB "), staged...),
		"mBA ": append([]byte("mBA "), staged...),
	}
}

func TestTablesKeepOnlyTheirNumbers(t *testing.T) {
	const text = "12 Hidden Street"
	planted := tables(text)
	for kind, want := range tables(string(make([]byte, len(text)))) {
		if got := numbersOf(append(planted[kind], text...)); !bytes.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", kind, got, want)
		}
		if numbersOf(want[:len(want)-1]) != nil {
			t.Errorf("%s is accepted when it is cut short", kind)
		}
	}
}

func TestCleanKeepsOnlyColour(t *testing.T) {
	p3 := FromCodePoints(12, 13)
	tags, _ := readTags(p3)
	for name, tt := range map[string]struct{ profile, want []byte }{
		"nothing to lose": {p3, p3},
		"private tag":     {assemble(display, append(tags, tag{"mmod", []byte("serial number")})), p3},
		"trailing data":   {slices.Concat(p3, []byte("serial number")), p3},
		"cut short":       {p3[:len(p3)-1], nil},
		"not a profile":   {make([]byte, 500), nil},
	} {
		if got := Clean(tt.profile); !bytes.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestBuiltProfilesGiveKnownColours(t *testing.T) {
	for name, tt := range map[string]struct {
		profile  []byte
		in, want color.RGBA
	}{
		"none":             {FromCodePoints(1, 13), color.RGBA{1, 2, 3, 255}, color.RGBA{1, 2, 3, 255}},
		"Display P3 white": {FromCodePoints(12, 13), color.RGBA{255, 255, 255, 255}, color.RGBA{255, 255, 255, 255}},
		"Display P3 red":   {FromCodePoints(12, 13), color.RGBA{200, 100, 100, 255}, color.RGBA{215, 93, 97, 255}},
		"linear grey":      {FromCodePoints(1, 8), color.RGBA{128, 128, 128, 255}, color.RGBA{188, 188, 188, 255}},
	} {
		if got := ToSRGB(pixel(tt.in), tt.profile).RGBAAt(0, 0); got != tt.want {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

func TestCMYKWithoutAProfileIsPlainInk(t *testing.T) {
	cyan := &image.CMYK{Pix: []byte{255, 0, 0, 0}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	if got, want := ToSRGB(cyan, nil).RGBAAt(0, 0), (color.RGBA{0, 255, 255, 255}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func pixel(c color.RGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 1, 1))
	img.SetRGBA(0, 0, c)
	return img
}

func FuzzProfile(f *testing.F) {
	f.Add(FromCodePoints(12, 13))
	f.Add(build(SRGB, []byte("curv\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x40\x00\xff\xff")))
	f.Add(assemble(display, []tag{{"rTRC", []byte("curv\x00\x00\x00\x00\xff\xff\xff\xff")}}))
	for _, table := range tables(string(make([]byte, 16))) {
		f.Add(assemble(display, []tag{{"A2B0", table}}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		cleaned := Clean(data)
		if !bytes.Equal(Clean(cleaned), cleaned) {
			t.Fatal("cleaning twice differs from cleaning once")
		}
		if !ToSRGB(pixel(color.RGBA{9, 99, 199, 255}), cleaned).Opaque() {
			t.Fatal("the pixel was spoilt")
		}
	})
}
