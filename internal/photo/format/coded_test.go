package format

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/photo/isolate"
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
	for _, name := range []string{"still.heic", "deep.heic", "still.avif"} {
		if filepath.Ext(name) == ".heic" && !isolate.HEICBuiltIn {
			continue
		}
		data := fixture(t, name)
		honest, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		copy(data[bytes.Index(data, []byte("ispe"))+8:], "\x00\x00\x00\x01\x00\x00\x00\x01") // Claim one pixel.
		lying, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		// Only the canvas, of three bytes a pixel, follows the claim.
		if saved := honest.DecodeBytes - lying.DecodeBytes; saved > 128*96*3 {
			t.Errorf("%s: the claim lowers the estimate by %d bytes", name, saved)
		}
	}
}

func TestRestartMarkersDoNotChangeThePicture(t *testing.T) {
	decode := func(name string) *image.YCbCr {
		file, err := Parse(fixture(t, name))
		if err != nil {
			t.Fatal(err)
		}
		img, err := file.Decode(t.Context(), 1)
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

func TestLosslessHEICPlanesAreGreenBlueRed(t *testing.T) {
	img := image.NewYCbCr(image.Rect(0, 0, 1, 1), image.YCbCrSubsampleRatio444)
	img.Cr[0] = 255
	videoCoding{fullRange: true, matrix: identityMatrix}.toJPEGCoding(img)
	if got, want := img.YCbCrAt(0, 0), (color.YCbCr{Y: 76, Cb: 85, Cr: 255}); got != want {
		t.Errorf("got %v, want red, which is %v", got, want)
	}
}

func TestEXIFTimeHasItsFraction(t *testing.T) {
	second := time.Date(2019, 7, 4, 10, 30, 45, 0, time.UTC)
	for fraction, want := range map[string]time.Duration{
		"050": 50 * time.Millisecond, "5": 500 * time.Millisecond, "123456": 123456 * time.Microsecond, "": 0, "n/a": 0,
	} {
		if got := parseEXIFTime("2019:07:04 12:30:45", fraction, "+02:00"); got.Sub(second) != want {
			t.Errorf("with %q: got %v, want %v past the second", fraction, got, want)
		}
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
