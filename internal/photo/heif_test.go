//go:build !race && !noheic

package photo_test

import (
	"bytes"
	"context"
	"image"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

func TestHEIFComesOutRight(t *testing.T) {
	// The pixel depths are optional, so their box can make way for a transform.
	with := func(file, box string, value byte) []byte {
		return overwritten(fixture(t, file), "pixi", 0, append([]byte(box), value))
	}
	tall := image.Pt(fixtureSize.Y, fixtureSize.X)
	for _, tt := range []struct {
		name   string
		upload []byte
		size   image.Point
		want   quarters
	}{
		{"HEIC", fixture(t, "still.heic"), fixtureSize, upright},
		{"10-bit HEIC", fixture(t, "deep.heic"), fixtureSize, upright},
		{"rotated HEIC", with("still.heic", "irot", 1), tall, quarters{green, yellow, red, blue}},
		{"mirrored HEIC", with("still.heic", "imir", 1), fixtureSize, quarters{green, red, yellow, blue}},
		{"AVIF", fixture(t, "still.avif"), fixtureSize, upright},
		{"transparent AVIF", fixture(t, "alpha.avif"), fixtureSize, seeThrough},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := process(t, tt.upload)
			wantEqual(t, "size", sizeOf(got.Full), tt.size)
			wantEqual(t, "time", got.TakenAt, fixtureTime)
			wantQuarters(t, got.Full, tt.want)
		})
	}
}

func TestCorruptAVIFIsNotABlankPicture(t *testing.T) {
	const streamStart, sequenceHeaderEnd = "\x12\x00\x0a", 16
	file := overwritten(fixture(t, "still.avif"), streamStart, sequenceHeaderEnd, bytes.Repeat([]byte{0xff}, 30))
	wantRefused(t, file, blog.DamagedImage, "AVIF")
}

func TestCorruptHEICIsNotABlankPicture(t *testing.T) {
	const sliceStart = "\x28\x01\xaf"
	file := fixture(t, "large.heic")
	clear(file[bytes.Index(file, []byte(sliceStart))+40:])
	wantRefused(t, file, blog.DamagedImage, "HEIC")
}

func TestNarrowHEICIsRefused(t *testing.T) {
	wantRefused(t, fixture(t, "narrow.heic"), blog.UnsupportedFormat, "width")
}

func TestCancelledHEICIsNotCalledDamaged(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := photo.NewProcessor(photo.Config{}).Process(ctx, fixture(t, "still.heic"))
	wantError(t, err, blog.Unavailable, "try again")
}
