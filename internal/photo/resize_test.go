package photo_test

import (
	"bytes"
	"fmt"
	"image"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/photo/format"
)

func TestResizeGivesTheSizeUprightWithItsProfileAlone(t *testing.T) {
	p, turned := photo.NewProcessor(photo.Config{}), quarters{green, yellow, red, blue}
	for name, tt := range map[string]struct {
		upload      []byte
		contentType string
		want        *quarters
	}{
		"a turned JPEG":         {withOrientation(jpegOf(t, turned.image(image.Pt(300, 400))), 6), "image/jpeg", &upright},
		"an opaque PNG":         {withChunk(pngOf(t, upright.image(fixtureSize)), "tEXt", "Title\x00"+secret), "image/jpeg", &upright},
		"a transparent WebP":    {fixture(t, "alpha.webp"), "image/png", &seeThrough},
		"a JPEG with a profile": {fixture(t, "p3.jpg"), "image/jpeg", nil},
	} {
		for _, size := range []image.Point{fixtureSize, {101, 75}} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				got := resized(t, p, tt.upload, size)
				wantEqual(t, "type", got.ContentType, tt.contentType)
				wantEqual(t, "profile", profileOf(t, got.Data), profileOf(t, tt.upload))
				wantEqual(t, "metadata is served", bytes.Contains(got.Data, []byte(secret)), false)
				wantEqual(t, "uploaded again", process(t, got.Data).Full, got)
				if tt.want != nil {
					wantQuarters(t, got, *tt.want)
				}
			})
		}
	}
}

func profileOf(t *testing.T, data []byte) []byte {
	t.Helper()
	file, err := format.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return file.Profile
}

func TestResizeCountsTheMemoryOfItsResult(t *testing.T) {
	_, err := photo.NewProcessor(photo.Config{Memory: 60 << 20}).Resize(t.Context(), pngClaiming(t, 100, 100), image.Pt(3840, 2160))
	wantError(t, err, blog.TooLarge, "allows 60 MiB")
}
