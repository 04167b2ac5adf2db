package photo_test

import (
	"bytes"
	"image"
	"image/draw"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

func avatar(t *testing.T, upload []byte) blog.Encoded {
	t.Helper()
	got, err := photo.NewProcessor(photo.Config{}).Avatar(t.Context(), upload)
	if err != nil {
		t.Fatal(err)
	}
	if got.Width != got.Height || len(got.Data) > photo.MaxAvatarBytes || bytes.Contains(got.Data, []byte(secret)) {
		t.Errorf("the avatar is %v in %d bytes, or holds metadata", sizeOf(got), len(got.Data))
	}
	return got
}

func TestAvatarIsTheUprightCentre(t *testing.T) {
	// Squeezing the whole picture, or cropping another part, would show its black margins.
	banner := func(q quarters, side int) image.Image {
		img := image.NewNRGBA(image.Rect(0, 0, 3*side, side))
		draw.Draw(img, img.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(img, image.Rect(side, 0, 2*side, side), q.image(image.Pt(side, side)), image.Point{}, draw.Src)
		return img
	}
	for name, tt := range map[string]struct {
		upload []byte
		side   int
		want   quarters
	}{
		"large JPEG":      {jpegOf(t, banner(upright, 451)), 400, upright},
		"small JPEG":      {jpegOf(t, banner(upright, 99)), 99, upright},
		"turned JPEG":     {withOrientation(jpegOf(t, banner(quarters{green, yellow, red, blue}, 100)), 6), 100, upright},
		"transparent PNG": {pngOf(t, banner(seeThrough, 100)), 100, seeThrough},
		"animation":       {gifOf(t, banner(upright, 96), banner(seeThrough, 96)), 96, upright},
	} {
		t.Run(name, func(t *testing.T) {
			got := avatar(t, tt.upload)
			wantEqual(t, "side", got.Width, tt.side)
			wantQuarters(t, got, tt.want)
		})
	}
}

func TestAvatarOfNoiseIsScaledToItsBytes(t *testing.T) {
	if got := avatar(t, pngOf(t, noise(image.Pt(400, 400), false))); got.Width < 150 {
		t.Errorf("the avatar is only %v", sizeOf(got))
	}
}
