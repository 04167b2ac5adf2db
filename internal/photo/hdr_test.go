//go:build !race && !noheic && !nodynamic

package photo_test

import (
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/isolate"
)

// card is the colours of the reported files that lie beside the corpus.
var card = quarters{{220, 40, 40, 255}, {40, 180, 60, 255}, {40, 60, 220, 255}, {240, 220, 60, 255}}

func reported(t *testing.T, name string) []byte {
	return readFile(t, filepath.Join(corpusDir(t), "..", "inputs", name))
}

// wantToneMapped allows each colour to be a little darker, in all its channels alike.
func wantToneMapped(t *testing.T, e blog.Encoded, want quarters, tolerance int) {
	t.Helper()
	if profileOf(t, e.Data) != nil {
		t.Error("it is not plain sRGB")
	}
	img := decode(t, e)
	for i, c := range want {
		got := color.NRGBAModel.Convert(img.At(e.Width*(1+2*(i%2))/4, e.Height*(1+2*(i/2))/4)).(color.NRGBA)
		scale := float64(max(got.R, got.G, got.B)) / float64(max(c.R, c.G, c.B))
		dimmed := color.NRGBA{uint8(float64(c.R) * scale), uint8(float64(c.G) * scale), uint8(float64(c.B) * scale), 255}
		if scale < 0.88 || scale > 1.03 || distance(got, dimmed) > tolerance {
			t.Errorf("quarter %d = %v, want about %v", i, got, c)
		}
	}
}

// decodesEveryBit reports whether the system's HEIC decoder is in use.
func decodesEveryBit() bool {
	installed, _ := filepath.Glob("/usr/lib/*/libde265.so.0")
	return len(installed) > 0 && os.Getenv(isolate.HEICDecoderVariable) != "embedded"
}

func TestHDRIsToneMapped(t *testing.T) {
	withEachDecoder(t, func(t *testing.T) {
		tolerance := 6
		if !decodesEveryBit() {
			tolerance = 25 // From 8 bits of PQ, the weakest channel of a strong colour can be far off.
		}
		for _, name := range []string{"pq.heic", "hlg.heic"} {
			t.Run(name, func(t *testing.T) { wantToneMapped(t, process(t, fixture(t, name)).Full, upright, tolerance) })
		}
		t.Run("from an editor", func(t *testing.T) { wantToneMapped(t, process(t, reported(t, "hdr-pq.heic")).Full, card, 12) })
	})
	for _, name := range []string{"pq.avif", "hlg.avif"} {
		t.Run(name, func(t *testing.T) { wantToneMapped(t, process(t, fixture(t, name)).Full, upright, 6) })
	}
}

func TestAStickerKeepsItsTransparency(t *testing.T) {
	withEachDecoder(t, func(t *testing.T) {
		wantQuarters(t, process(t, reported(t, "sticker.heic")).Full, quarters{card[0], card[1], card[2], {}})
	})
}
