package format

import (
	"bytes"
	"image"
	"slices"
	"testing"
)

func TestAverageGivesEachSampleToOneTile(t *testing.T) {
	// A picture of 5×3 samples in two tiles, of which the first ends inside a square.
	left := samples{[]byte{10, 20, 70, 30, 40, 90, 1, 3, 5}, 3}
	right := samples{[]byte{0, 100, 0, 200, 0, 7}, 2}
	canvas := samples{make([]byte, 6), 3}
	average(canvas, right, image.Rect(3, 0, 5, 3), 1)
	average(canvas, left, image.Rect(0, 0, 3, 3), 1)
	if want := []byte{25, 80, 150, 2, 5, 7}; !slices.Equal(canvas.pix, want) {
		t.Errorf("got %v, want %v", canvas.pix, want)
	}
}

func TestAJPEGOf200MillionPixelsIsReducedToWhatIsNeeded(t *testing.T) {
	data := fixture(t, "p3.jpg") // Its chroma is not subsampled.
	copy(data[bytes.Index(data, []byte("\xff\xc0"))+5:], "\x30\x00\x40\x00")
	for size, want := range map[image.Point]int64{{400, 400}: 9, {2048, 1536}: 36, {3325, 2494}: 144} {
		file, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		if file.ReduceFor(size); file.DecodeBytes>>20 != want || file.ContentType != "" {
			t.Errorf("for %v it takes %d MiB, want %d; it may be served as %q", size, file.DecodeBytes>>20, want, file.ContentType)
		}
	}
}
