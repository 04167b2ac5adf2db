//go:build linux && !race && !noheic

package photo_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"github.com/img2web/img2web/internal/photo"
)

var phonePhotos = []string{"photo-12mp.jpg", "iphone-12mp.heic"}

func TestTenPhonePhotosFitAPhonesBudget(t *testing.T) {
	p := photo.NewProcessor(photo.Config{})
	for _, name := range phonePhotos {
		got, err := p.Process(t.Context(), readFile(t, filepath.Join(corpusDir(t), name)))
		if err != nil {
			t.Fatal(err)
		}
		if medium := resized(t, p, got.Full.Data, image.Pt(1080, 1440)); len(medium.Data) > 240_000 {
			t.Errorf("%s takes %d bytes at 1,080 pixels", name, len(medium.Data))
		}
		if len(got.Thumbnail.Data) > 64_000 {
			t.Errorf("the thumbnail of %s takes %d bytes", name, len(got.Thumbnail.Data))
		}
	}
}

const scoreInPython = "import sys, ssimulacra2; print(ssimulacra2.compute_ssimulacra2(*sys.argv[1:]))"

// BenchmarkQuality reports the length and the SSIMULACRA 2 score of each size at several JPEG qualities.
// The reference is the upload as vips decodes it, scaled in RGB and never compressed.
func BenchmarkQuality(b *testing.B) {
	needTools(b, "vips")
	if err := exec.CommandContext(b.Context(), "python3", "-c", "import ssimulacra2").Run(); err != nil {
		b.Skip("Python lacks the package ssimulacra2")
	}
	p := photo.NewProcessor(photo.Config{})
	for _, name := range phonePhotos {
		path := filepath.Join(corpusDir(b), name)
		upload, whole := readFile(b, path), decodedByVips(b, path)
		all := makeAllSizes(b, p, upload)
		for _, tt := range []struct {
			name   string
			source []byte
			size   image.Point
		}{
			{"thumbnail", upload, sizeOf(all.thumbnail)},
			{"medium", all.full.Data, sizeOf(all.medium)},
			{"full", upload, sizeOf(all.full)},
			{"large", upload, sizeOf(all.large)},
		} {
			b.Run(name+"/"+tt.name, func(b *testing.B) {
				scaled := image.NewRGBA(image.Rectangle{Max: tt.size})
				draw.CatmullRom.Scale(scaled, scaled.Rect, whole, whole.Bounds(), draw.Src, nil)
				reference := saved(b, "reference.png", pngOf(b, scaled))
				for quality := 60; quality <= 85; quality += 5 {
					b.Run(fmt.Sprint("q", quality), func(b *testing.B) {
						got, err := photo.ResizeAt(p, b.Context(), tt.source, tt.size, quality)
						if err != nil {
							b.Fatal(err)
						}
						b.ReportMetric(0, "ns/op")
						b.ReportMetric(float64(len(got.Data))/1000, "kB")
						b.ReportMetric(score(b, reference, saved(b, "served.jpg", got.Data)), "score")
					})
				}
			})
		}
	}
}

func decodedByVips(b *testing.B, path string) image.Image {
	out := filepath.Join(b.TempDir(), "whole.png")
	run(b, "vips", uprightLoader(path), path, out+"[compression=0]")
	img, err := png.Decode(bytes.NewReader(readFile(b, out)))
	if err != nil {
		b.Fatal(err)
	}
	return img
}

func score(b *testing.B, reference, served string) float64 {
	printed, _ := run(b, "python3", "-c", scoreInPython, reference, served)
	value, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return value
}
