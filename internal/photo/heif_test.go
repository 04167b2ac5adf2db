//go:build !race && !noheic

package photo_test

import (
	"bytes"
	"context"
	"image"
	"path/filepath"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/photo/isolate"
)

// withEachDecoder runs a test with the system's HEIC decoder, if this build can load it, and with the embedded one.
func withEachDecoder(t *testing.T, test func(*testing.T)) {
	for _, decoder := range []string{"system", "embedded"} {
		t.Run(decoder, func(t *testing.T) {
			t.Setenv(isolate.HEICDecoderVariable, decoder)
			test(t)
		})
	}
}

func TestHEIFComesOutRight(t *testing.T) { withEachDecoder(t, checkHEIF) }

func checkHEIF(t *testing.T) {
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
		{"narrow HEIC", fixture(t, "narrow.heic"), fixtureSize.Div(2), upright},
		{"HEIC with a trailer", slices.Concat(fixture(t, "still.heic"), []byte(marker)), fixtureSize, upright},
		{"rotated HEIC", with("still.heic", "irot", 1), tall, quarters{green, yellow, red, blue}},
		{"mirrored HEIC", with("still.heic", "imir", 1), fixtureSize, quarters{green, red, yellow, blue}},
		{"transparent HEIC", fixture(t, "alpha.heic"), fixtureSize, seeThrough},
		{"transparent 10-bit HEIC", fixture(t, "deep-alpha.heic"), fixtureSize, seeThrough},
		{"AVIF", fixture(t, "still.avif"), fixtureSize, upright},
		{"transparent AVIF", fixture(t, "alpha.avif"), fixtureSize, seeThrough},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := process(t, tt.upload)
			wantEqual(t, "size", sizeOf(got.Full), tt.size)
			wantEqual(t, "time", got.Details.Time(), fixtureTime)
			wantQuarters(t, got.Full, tt.want)
		})
	}
}

func TestCorruptAVIFIsNotABlankPicture(t *testing.T) {
	const streamStart, sequenceHeaderEnd = "\x12\x00\x0a", 16
	file := overwritten(fixture(t, "still.avif"), streamStart, sequenceHeaderEnd, bytes.Repeat([]byte{0xff}, 30))
	wantRefused(t, file, blog.DamagedImage, "AVIF")
}

func TestCorruptHEICShowsNeitherABlankNorTheLastPicture(t *testing.T) {
	const sliceStart = "\x28\x01\xaf"
	file := fixture(t, "large.heic")
	clear(file[bytes.Index(file, []byte(sliceStart))+40:])
	withEachDecoder(t, func(t *testing.T) {
		for range 3 { // This leaves a picture of the same size in the child's freed memory.
			process(t, fixture(t, "large.heic"))
		}
		wantRefused(t, file, blog.DamagedImage, "HEIC")
	})
}

func TestHEICPropertiesComeInAnyOrder(t *testing.T) {
	// The picture's three are its decoder's settings, its size, and its pixel depths, which make way for a turn.
	const firstProperty = 15
	plain := fixture(t, "still.heic")
	turned := overwritten(plain, "pixi", 0, []byte("irot\x01"))
	withEachDecoder(t, func(t *testing.T) {
		for _, order := range []string{"\x83\x02\x81", "\x02\x83\x81", "\x83\x81\x02"} {
			wantQuarters(t, process(t, overwritten(plain, "ipma", firstProperty, []byte(order))).Full, upright)
			wantQuarters(t, process(t, overwritten(turned, "ipma", firstProperty, []byte(order))).Full, quarters{green, yellow, red, blue})
		}
	})
}

// The corpus compares one decoder with vips, and this the other with it. The embedded one softens chroma a little.
func TestBothDecodersAgree(t *testing.T) {
	for _, name := range []string{"iphone-gps-crop.heic", "heic-10bit.heic", "heic-mif1.heic", "heic-odd-clap.heic", "heic-alpha.heic"} {
		upload := readFile(t, filepath.Join(corpusDir(t), name))
		var photos []blog.Photo
		withEachDecoder(t, func(t *testing.T) { photos = append(photos, process(t, upload)) })
		if len(photos) < 2 {
			continue
		}
		if off := meanDistance(decode(t, photos[0].Thumbnail), decode(t, photos[1].Thumbnail)); off > 3 {
			t.Errorf("%s: the two are %.1f of 255 apart", name, off)
		}
	}
}

func TestTilesGiveOnePictureOnAnyNumberOfWorkers(t *testing.T) {
	tiled := readFile(t, filepath.Join(corpusDir(t), "iphone-gps-crop.heic"))
	var photos []blog.Photo
	for _, workers := range []int{1, 4} {
		got, err := photo.NewProcessor(photo.Config{Workers: workers}).Process(t.Context(), tiled)
		if err != nil {
			t.Fatal(err)
		}
		photos = append(photos, got)
	}
	wantEqual(t, "photo", photos[1], photos[0])
}

func TestOneCorruptTileIsFound(t *testing.T) {
	file := readFile(t, filepath.Join(corpusDir(t), "iphone-12mp.heic"))
	clear(file[bytes.Index(file, []byte("mdat"))+200_000:][:4000])
	withEachDecoder(t, func(t *testing.T) { wantRefused(t, file, blog.DamagedImage, "HEIC") })
}

func TestCancelledHEICIsNotCalledDamaged(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := photo.NewProcessor(photo.Config{}).Process(ctx, fixture(t, "still.heic"))
	wantError(t, err, blog.Unavailable, "try again")
}
