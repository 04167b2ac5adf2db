//go:build !race && !noheic

package photo_test

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/photo/phototest"
)

// tiledQuarters returns the upright picture as a HEIC whose tiles are each of one colour.
func tiledQuarters(t *testing.T, size image.Point, side int) []byte {
	needTools(t, "vips")
	var tiles [4][]byte
	for i, c := range upright {
		from := saved(t, "tile.png", pngOf(t, quarters{c, c, c, c}.image(image.Pt(side, side))))
		to := filepath.Join(t.TempDir(), "tile.heic")
		run(t, "vips", "copy", from, to+"[Q=80,bitdepth=8,strip]")
		tiles[i] = readFile(t, to)
	}
	return phototest.TiledHEIC(size, side, func(at image.Point) []byte { return tiles[2*(2*at.Y/size.Y)+2*at.X/size.X] })
}

func TestAPhonesLargestHEICsNeedLittleMemory(t *testing.T) {
	for name, tt := range map[string]struct{ size, full image.Point }{
		"64 MP":    {image.Pt(9248, 6936), image.Pt(2048, 1536)},
		"panorama": {image.Pt(30_000, 1875), image.Pt(7088, 443)},
	} {
		t.Run(name, func(t *testing.T) {
			// The whole picture alone would take more than this.
			p := photo.NewProcessor(photo.Config{Memory: 150 << 20})
			upload := tiledQuarters(t, tt.size, 512)
			got, err := p.Process(t.Context(), upload)
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "sizes", []image.Point{image.Pt(got.Format.Width, got.Format.Height), sizeOf(got.Full)}, []image.Point{tt.size, tt.full})
			wantQuarters(t, got.Full, upright)
			avatar, err := p.Avatar(t.Context(), upload)
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "avatar", sizeOf(avatar), image.Pt(400, 400))
			wantQuarters(t, avatar, upright)
		})
	}
}

func TestTheLargestSizeOfTheLargestHEICFitsASmallServer(t *testing.T) {
	p := photo.NewProcessor(photo.Config{Memory: 480 << 20})
	wantQuarters(t, resized(t, p, tiledQuarters(t, image.Pt(16384, 12288), 512), image.Pt(3325, 2494)), upright)
}

func TestShrunkenTilesLeaveNoSeams(t *testing.T) {
	// No reduction but the first divides this side, and the picture ends inside its last tiles.
	upload := tiledQuarters(t, image.Pt(1997, 1595), 200)
	withEachDecoder(t, func(t *testing.T) {
		for _, width := range []int{700, 150, 45} {
			got := resized(t, photo.NewProcessor(photo.Config{}), upload, image.Pt(width, width*4/5))
			img := decode(t, got)
			for x := range width {
				if nearCentre := max(x-width/2, width/2-x) < 16; !nearCentre {
					wantNear(t, img.At(x, got.Height-1), upright[2+2*x/width])
				}
			}
		}
	})
}

func wantNear(t *testing.T, got, want color.Color) {
	t.Helper()
	if distance(got, want) > 10 {
		t.Fatalf("got %v, want %v", color.NRGBAModel.Convert(got), want)
	}
}

func TestATooLargeHEICIsRefused(t *testing.T) {
	wantRefused(t, overwritten(fixture(t, "still.heic"), "ispe", 8, words(20_000, 11_000)), blog.TooLarge, "210 million")
}

func TestAnySizeIsTheSamePicture(t *testing.T) {
	p := photo.NewProcessor(photo.Config{})
	for _, name := range []string{"photo-12mp.jpg", "gps-nikon-422.jpg", "gps-gainmap-444.jpg", "iphone-gps-crop.heic", "heic-odd-clap.heic", "heic-alpha.heic"} {
		path := filepath.Join(corpusDir(t), name)
		upload, reference := readFile(t, path), render(t, path)
		whole := describe(t, upload).Format
		for _, shrink := range []int{3, 6, 11} {
			if whole.Width/shrink < 128 {
				continue // JPEG's own loss would hide a fault.
			}
			t.Run(fmt.Sprint(name, "/", shrink), func(t *testing.T) {
				got := resized(t, p, upload, image.Pt(whole.Width/shrink, whole.Height/shrink))
				if off := meanDistance(render(t, saved(t, "served", got.Data)), reference); off > 4 {
					t.Errorf("it is %.1f of 255 away from the reference", off)
				}
			})
		}
	}
}
