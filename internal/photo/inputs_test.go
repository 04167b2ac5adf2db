//go:build !race && !noheic

package photo_test

import (
	"bytes"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

// card is the colours of most shared inputs.
var card = quarters{{220, 40, 40, 255}, {40, 180, 60, 255}, {40, 60, 220, 255}, {240, 220, 60, 255}}

func sharedInput(t *testing.T, name string) []byte {
	return readFile(t, filepath.Join(sharedDir(t, "inputs"), name))
}

func TestOddFilesComeOutRight(t *testing.T) {
	white := color.NRGBA{255, 255, 255, 255}
	page := quarters{{0, 0, 0, 255}, white, white, white}
	for name, want := range map[string]quarters{
		"no-end-marker-trailer.jpg": card, "no-end-marker-video.jpg": card,
		"webcam-frame.jpg": card, "webcam-grey.jpg": page,
		"no-iend.png": card, "animated-no-iend.png": card, "extra-row.png": card,
		"frame-overhangs.gif": card, "screen-of-zero.gif": card,
		"extra-pixels.gif": card, "index-past-palette.gif": card,
		"g4-black-is-zero.tif": page, "g4-strips-reversed-bits.tif": page,
	} {
		t.Run(name, func(t *testing.T) {
			got := process(t, sharedInput(t, name))
			wantQuarters(t, got.Full, want)
			wantQuarters(t, got.Thumbnail, want)
			if bytes.Contains(got.Full.Data, []byte("Hidden Street")) {
				t.Error("the location is served")
			}
		})
	}
}

func TestOddFilesAreNamed(t *testing.T) {
	for name, cause := range map[string]string{
		"g3-2d.tif": "two-dimensional Group 3", "planar.tif": "planar", "rgb-spare-channel.tif": "not alpha",
		"bigtiff.tif": "BigTIFF", "picture.jxl": "JPEG XL", "picture.jp2": "JPEG 2000",
		"alpha-half-size.avif": "alpha of another size", "sequence-no-cover.avif": "without a cover image",
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, sharedInput(t, name), blog.UnsupportedFormat, cause) })
	}
}
