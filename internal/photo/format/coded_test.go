package format

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"testing"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCostComesFromTheCodedData(t *testing.T) {
	for name, codec := range map[string]string{"still.heic": "hvc1", "deep.heic": "hvc1", "still.avif": "av01"} {
		data := fixture(t, name)
		copy(data[bytes.Index(data, []byte("ispe"))+8:], "\x00\x00\x00\x01\x00\x00\x00\x01") // Claim one pixel.
		img, err := readHEIFImage(data, codec)
		if err != nil {
			t.Fatal(err)
		}
		if img.pixels != 128*96 {
			t.Errorf("%s: counted %d pixels, want 128×96", name, img.pixels)
		}
	}
}

func TestRestartMarkersDoNotChangeThePicture(t *testing.T) {
	decode := func(name string) *image.YCbCr {
		file, err := Parse(fixture(t, name))
		if err != nil {
			t.Fatal(err)
		}
		img, err := file.Decode(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return img.(*image.YCbCr)
	}
	got, want := decode("restart.jpg"), decode("progressive.jpg")
	if !bytes.Equal(got.Y, want.Y) || !bytes.Equal(got.Cb, want.Cb) || !bytes.Equal(got.Cr, want.Cr) {
		t.Error("the pixels differ")
	}
}

func TestOrientationsCompose(t *testing.T) {
	clockwise, mirror := exifOrientations[6], exifOrientations[2]
	for want, got := range map[uint32]Orientation{
		1: clockwise.then(quarterTurns[1]),
		3: clockwise.then(clockwise),
		5: clockwise.then(mirror),
		7: mirror.then(clockwise),
	} {
		if got != exifOrientations[want] {
			t.Errorf("got %+v, want EXIF orientation %d", got, want)
		}
	}
}
