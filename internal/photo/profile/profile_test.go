package profile

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"testing"
)

func TestCleanKeepsOnlyColour(t *testing.T) {
	p3 := FromCodePoints(12, 13)
	tags, _ := readTags(p3)
	for name, tt := range map[string]struct{ profile, want []byte }{
		"nothing to lose": {p3, p3},
		"private tag":     {assemble(p3[:headerSize], append(tags, tag{"mmod", []byte("serial number")}), MaxBytes), p3},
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
	f.Add(build(SRGB, []byte("curv\x00\x00\x00\x00\xff\xff\xff\xff")))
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
