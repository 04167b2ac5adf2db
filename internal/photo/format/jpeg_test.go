package format

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"pgregory.net/rapid"
)

func TestBaselineDecoderAgreesWithImageJPEG(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := image.NewRGBA(image.Rect(0, 0, rapid.IntRange(1, 40).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")))
		pattern := rapid.SliceOfN(rapid.Byte(), 1, 200).Draw(t, "pattern")
		for i := range source.Pix {
			source.Pix[i] = pattern[i%len(pattern)]
		}
		var file bytes.Buffer
		if err := jpeg.Encode(&file, source, &jpeg.Options{Quality: rapid.IntRange(1, 100).Draw(t, "quality")}); err != nil {
			t.Fatal(err)
		}
		segments, layout, err := readJPEG(file.Bytes())
		if err != nil || !isBaseline(segments, layout) {
			t.Fatalf("not read as baseline: %v", err)
		}
		if trimmed, err := trimScans(segments, layout); err != nil || !bytes.Equal(trimmed.Bytes(), file.Bytes()) {
			t.Fatalf("trimming changed a clean file: %v", err)
		}
		ours, err := decodeBaseline(segments, layout, 0)
		if err != nil {
			t.Fatal(err)
		}
		theirs, err := jpeg.Decode(&file)
		if err != nil || ours.Bounds() != theirs.Bounds() {
			t.Fatalf("bounds %v: %v", ours.Bounds(), err)
		}
		apart := func(a, b byte) bool { return max(a, b)-min(a, b) > 1 }
		for y := range source.Rect.Dy() {
			for x := range source.Rect.Dx() {
				a, b := ours.(*image.YCbCr).YCbCrAt(x, y), theirs.(*image.YCbCr).YCbCrAt(x, y)
				if apart(a.Y, b.Y) || apart(a.Cb, b.Cb) || apart(a.Cr, b.Cr) {
					t.Fatalf("pixel %d,%d = %v, want %v", x, y, a, b)
				}
			}
		}
	})
}
