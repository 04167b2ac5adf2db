//go:build !race

package photo_test

import (
	"image"
	"image/color/palette"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

func processPost(t *testing.T, uploads ...[]byte) (photos []blog.Photo, bytes int) {
	t.Helper()
	photos, err := photo.NewProcessor(photo.Config{}).ProcessPost(t.Context(), uploads)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range photos {
		bytes += len(p.Full.Data) + len(p.Thumbnail.Data)
	}
	return photos, bytes
}

// noisyGIF returns an animation of about 1.3 MiB a frame.
func noisyGIF(t *testing.T, frames int) []byte {
	frame := image.NewPaletted(image.Rect(0, 0, 1000, 1000), palette.Plan9)
	frame.Pix = noise(image.Pt(500, 500), false).Pix
	return gifOf(t, slices.Repeat([]image.Image{frame}, frames)...)
}

func TestPostThatFitsIsNotScaled(t *testing.T) {
	large, small := jpegOf(t, noise(image.Pt(1200, 900), true)), fixture(t, "p3.jpg")
	got, _ := processPost(t, append(slices.Repeat([][]byte{small}, 19), large)...)
	wantEqual(t, "photos", got, append(slices.Repeat([]blog.Photo{process(t, small)}, 19), process(t, large)))
}

func TestTwentyPicturesShareAPost(t *testing.T) {
	size, small := image.Pt(1200, 900), fixture(t, "p3.jpg")
	uploads := slices.Repeat([][]byte{jpegOf(t, noise(size, true))}, 20)
	uploads[0], uploads[1] = small, pngOf(t, noise(image.Pt(640, 480), false))
	got, bytes := processPost(t, uploads...)
	if bytes > blog.MaxPostBytes || bytes < blog.MaxPostBytes*3/4 {
		t.Errorf("the post takes %d bytes, want most of %d", bytes, blog.MaxPostBytes)
	}
	wantEqual(t, "the small picture", got[0], process(t, small))
	wantEqual(t, "the transparent picture's type", got[1].Full.ContentType, "image/png")
	for _, p := range got[1:3] {
		full, thumbnail := decode(t, p.Full).Bounds().Size(), decode(t, p.Thumbnail).Bounds().Size()
		if skew := 3*full.X - 4*full.Y; full.X >= size.X || thumbnail.X > full.X || max(skew, -skew) > 4 || p.BlurHash == "" {
			t.Errorf("scaled to %v, with a thumbnail of %v and BlurHash %q", full, thumbnail, p.BlurHash)
		}
	}
}

func TestStillsMakeRoomForAnimations(t *testing.T) {
	animation := noisyGIF(t, 8)
	got, bytes := processPost(t, jpegOf(t, noise(image.Pt(1400, 1050), true)), animation)
	wantEqual(t, "animation", got[1].Full.Data, animation)
	if bytes > blog.MaxPostBytes {
		t.Errorf("the post takes %d bytes", bytes)
	}
	_, err := photo.NewProcessor(photo.Config{}).ProcessPost(t.Context(), [][]byte{animation, animation})
	wantError(t, err, blog.TooLarge, "post them apart")
}

func TestRefusalInAPostNamesTheImage(t *testing.T) {
	_, err := photo.NewProcessor(photo.Config{}).ProcessPost(t.Context(), [][]byte{fixture(t, "p3.jpg"), []byte("text")})
	wantError(t, err, blog.UnsupportedFormat, "image 2: ")
}
