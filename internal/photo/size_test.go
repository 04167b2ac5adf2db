//go:build !race

package photo_test

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

func TestLargeStillsAreScaledByArea(t *testing.T) {
	for name, tt := range map[string]struct{ size, full, thumbnail image.Point }{
		"photo":           {image.Pt(2400, 1800), image.Pt(2048, 1536), image.Pt(640, 480)},
		"panorama":        {image.Pt(7200, 600), image.Pt(6144, 512), image.Pt(1920, 160)},
		"tall screenshot": {image.Pt(300, 14400), image.Pt(256, 12288), image.Pt(80, 3840)},
	} {
		t.Run(name, func(t *testing.T) {
			got := process(t, encoded(t, bmp.Encode, upright.image(tt.size)))
			wantEqual(t, "sizes", []image.Point{sizeOf(got.Full), sizeOf(got.Thumbnail)}, []image.Point{tt.full, tt.thumbnail})
			wantQuarters(t, got.Full, upright)
			wantQuarters(t, got.Thumbnail, upright)
		})
	}
}

func TestSmallFileKeepsAllItsPixels(t *testing.T) {
	upload := pngOf(t, seeThrough.image(image.Pt(2400, 1800)))
	got := process(t, upload)
	wantEqual(t, "served bytes", got.Full.Data, upload)
	wantQuarters(t, got.Thumbnail, seeThrough)
}

func TestFourOfAnyStillFitAPost(t *testing.T) {
	for contentType, opaque := range map[string]bool{"image/jpeg": true, "image/png": false} {
		t.Run(contentType, func(t *testing.T) {
			upload := pngOf(t, noise(image.Pt(2048, 1536), opaque))
			got := process(t, upload)
			wantEqual(t, "types", []string{got.Full.ContentType, got.Thumbnail.ContentType}, []string{contentType, contentType})
			if size := len(got.Full.Data) + len(got.Thumbnail.Data); size > blog.MaxPostBytes/4 {
				t.Errorf("image and thumbnail take %d bytes", size)
			}
			if again := process(t, upload); !bytes.Equal(again.Full.Data, got.Full.Data) || again.BlurHash != got.BlurHash {
				t.Error("equal uploads give different photos")
			}
		})
	}
}

func TestAnimationIsKeptWhileItFitsAPost(t *testing.T) {
	fits := noisyGIF(t, 8)
	wantEqual(t, "served bytes", process(t, fits).Full.Data, fits)
	wantRefused(t, noisyGIF(t, 10), blog.TooLarge, "animation")
}

func TestMarkersInTheLastFrameOfALongAnimation(t *testing.T) {
	const frames = 115
	aGIF := longGIF(t, frames)
	blank := image.NewPaletted(image.Rect(0, 0, 1000, 1000), color.Palette{color.Black})
	for name, upload := range map[string][]byte{
		"GIF": inserted(aGIF, len(aGIF)-2, string([]byte{byte(len(marker))})+marker),
		"PNG": withStream(apngOf(t, slices.Repeat([]image.Image{blank}, frames)...), "fdAT", func(body []byte) []byte { return append(body, marker...) }),
	} {
		got, err := photo.NewProcessor(photo.Config{}).Process(t.Context(), upload)
		if err != nil || bytes.Contains(got.Full.Data, []byte(secret)) {
			t.Errorf("the %s is refused, or served with the marker: error %v", name, err)
		}
	}
}

func noisyGIF(t *testing.T, frames int) []byte {
	frame := image.NewPaletted(image.Rect(0, 0, 1000, 1000), palette.Plan9)
	frame.Pix = noise(image.Pt(500, 500), false).Pix
	return gifOf(t, slices.Repeat([]image.Image{frame}, frames)...)
}
