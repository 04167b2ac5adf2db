package photo_test

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"io"
	"testing"
)

// withLaterFrame returns a GIF whose screen is 4×6, and whose second frame has a colour of its own for each pixel.
func withLaterFrame(t *testing.T, bounds image.Rectangle) []byte {
	var colours color.Palette
	for i := range 256 {
		colours = append(colours, color.Gray{uint8(i)})
	}
	first, later := image.NewPaletted(image.Rect(0, 0, 4, 6), colours), image.NewPaletted(bounds, colours)
	for i := range later.Pix {
		later.Pix[i] = byte(i)
	}
	file := encoded(t, func(w io.Writer, _ image.Image) error {
		return gif.EncodeAll(w, &gif.GIF{
			Image: []*image.Paletted{first, later}, Delay: []int{5, 7}, Disposal: []byte{gif.DisposalNone, gif.DisposalBackground},
			Config: image.Config{Width: 20, Height: 20, ColorModel: colours},
		})
	}, nil)
	return overwritten(file, "GIF", 6, []byte{4, 0, 6, 0})
}

func servedAnimation(t *testing.T, upload []byte) *gif.GIF {
	t.Helper()
	got := process(t, upload)
	wantEqual(t, "size", sizeOf(got.Full), image.Pt(4, 6))
	animation, err := gif.DecodeAll(bytes.NewReader(got.Full.Data))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "delays", animation.Delay, []int{5, 7})
	return animation
}

func TestALaterGIFFrameIsCroppedToTheScreen(t *testing.T) {
	plain := withLaterFrame(t, image.Rect(2, 1, 5, 10))
	// Interlaced, the nine rows are stored in the order 0, 8, 4, 2, 6, 1, 3, 5, 7.
	interlaced := overwritten(plain, ",\x02\x00\x01\x00", 9, []byte{0x40})
	for name, tt := range map[string]struct{ upload, want []byte }{
		"plain":      {plain, []byte{0, 1, 3, 4, 6, 7, 9, 10, 12, 13}},
		"interlaced": {interlaced, []byte{0, 1, 15, 16, 9, 10, 18, 19, 6, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			later := servedAnimation(t, tt.upload).Image[1]
			wantEqual(t, "bounds", later.Rect, image.Rect(2, 1, 4, 6))
			wantEqual(t, "pixels", later.Pix, tt.want)
		})
	}
}

func TestAGIFFrameOffTheScreenOnlyTakesItsTime(t *testing.T) {
	animation := servedAnimation(t, withLaterFrame(t, image.Rect(10, 0, 12, 2)))
	wantEqual(t, "bounds", animation.Image[1].Rect, image.Rect(0, 0, 1, 1))
	wantEqual(t, "distance from transparent", distance(animation.Image[1].At(0, 0), color.Transparent), 0)
	wantEqual(t, "disposal", animation.Disposal[1], gif.DisposalNone)
}
