package photo

import (
	"image"
	"math"
	"testing"

	"golang.org/x/image/draw"
	"pgregory.net/rapid"

	"github.com/img2web/img2web/internal/photo/format"
)

func TestSizeWithinKeepsTheShapeWithinTheArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(2, 65_500).Draw(t, "width"), rapid.IntRange(1, 65_500).Draw(t, "height"))
		pixels := rapid.IntRange(1, area(size)-1).Draw(t, "pixels")
		got := sizeWithin(size, pixels)
		if area(got) < 1 || area(got) > pixels || got.X > size.X || got.Y > size.Y {
			t.Fatalf("size = %v", got)
		}
		if skew := got.X*size.Y - got.Y*size.X; max(skew, -skew) > max(size.X, size.Y) {
			t.Fatalf("size = %v, over a pixel out of shape", got)
		}
	})
}

func TestResizeAgreesWithXImage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := image.Rect(0, 0, rapid.IntRange(1, 60).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height"))
		to := image.Rect(0, 0, rapid.IntRange(1, from.Dx()).Draw(t, "new width"), rapid.IntRange(1, from.Dy()).Draw(t, "new height"))
		grey, rgba := image.NewGray(from), image.NewRGBA(from)
		grey.Pix = rapid.SliceOfN(rapid.Byte(), len(grey.Pix), len(grey.Pix)).Draw(t, "pixels")
		draw.Draw(rgba, from, grey, image.Point{}, draw.Src)
		want := image.NewRGBA(to)
		draw.CatmullRom.Scale(want, to, rgba, from, draw.Src, nil)

		for _, src := range []image.Image{grey, rgba} {
			got := image.NewRGBA(to)
			draw.Draw(got, to, resize(src, to.Size(), image.YCbCrSubsampleRatio444, format.Orientation{}), image.Point{}, draw.Src)
			for i := range want.Pix {
				if math.Abs(float64(got.Pix[i])-float64(want.Pix[i])) > 1 {
					t.Fatalf("%T: sample %d = %d, want %d", src, i, got.Pix[i], want.Pix[i])
				}
			}
		}
	})
}

func TestChromaStaysWithItsLumaWhenAnOddSizeIsTurned(t *testing.T) {
	// All three planes are one ramp, so a chroma sample should be the mean of the luma that shares it.
	ramp := image.NewYCbCr(image.Rect(0, 0, 30, 18), image.YCbCrSubsampleRatio444)
	for i := range ramp.Y {
		ramp.Y[i] = byte(i%30*4 + i/30*7)
	}
	ramp.Cb, ramp.Cr = ramp.Y, ramp.Y
	for bits := range 8 {
		o := format.Orientation{Transpose: bits&1 != 0, FlipX: bits&2 != 0, FlipY: bits&4 != 0}
		got := scaleAndTurn(ramp, image.Pt(15, 9), o).(*image.YCbCr)
		luma := (int(got.YCbCrAt(4, 4).Y) + int(got.YCbCrAt(5, 5).Y)) / 2
		if chroma := int(got.YCbCrAt(4, 4).Cb); max(chroma-luma, luma-chroma) > 1 {
			t.Errorf("%+v: chroma is %d where luma is %d", o, chroma, luma)
		}
	}
}
