package e2e_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// distinctPhotos returns a function that gives distinct JPEGs.
func distinctPhotos(b *testing.B, width, height int) func(n int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	pixels := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range pixels.Pix {
		x, y, channel := float64(i/4%width), float64(i/4/width), float64(i%4)
		pixels.Pix[i] = byte(110 + 90*math.Sin(x/40+channel)*math.Cos(y/30) + 30*random.Float64())
	}
	var photo bytes.Buffer
	testenv.Check(b, jpeg.Encode(&photo, pixels, &jpeg.Options{Quality: 85}))
	// A comment tells them apart, so that serving them costs no CPU that the import could use.
	return func(n int) []byte {
		return slices.Concat(fmt.Appendf(nil, "\xff\xd8\xff\xfe\x00\x0a%08d", n), photo.Bytes()[2:])
	}
}

func folderOfPhotos(b *testing.B, count int, photo func(n int) []byte) string {
	folder := b.TempDir()
	for n := range count {
		writeFile(b, folder, fmt.Sprintf("%04d.jpg", n), photo(n))
	}
	return folder
}

// importCost imports count photos into a new site.
func importCost(b *testing.B, count int, args ...string) cost {
	took := costOf(b, append(importIntoNewSite(b), args...)...)
	if want := fmt.Sprintf("%d posted, 0 skipped, 0 failed.\n", count); took.output != want {
		b.Fatalf("got %q, want %q", took.output, want)
	}
	return took
}

func median(samples []float64) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

func BenchmarkImportFromASlowServer(b *testing.B) {
	const count = 200
	photo := distinctPhotos(b, 640, 480)
	folder := folderOfPhotos(b, count, photo)
	list := listOfURLs(b, count, func(_ *http.Request, n int) []byte {
		time.Sleep(100 * time.Millisecond)
		return photo(n)
	})
	var disk, parallel, serial []float64
	measure := func(samples *[]float64, args ...string) {
		*samples = append(*samples, importCost(b, count, args...).seconds)
	}
	for b.Loop() {
		measure(&disk, folder)
		measure(&parallel, list)
		measure(&serial, list, "--downloads", "1")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(disk), "disk-s")
	b.ReportMetric(median(parallel), "server-s")
	b.ReportMetric(median(serial), "one-at-a-time-s")
	b.ReportMetric(median(serial)/median(parallel), "one-at-a-time/server")
	b.ReportMetric(median(parallel)/median(disk), "server/disk")
}

func BenchmarkImportMemory(b *testing.B) {
	photo := distinctPhotos(b, 640, 480)
	folders := map[int]string{200: folderOfPhotos(b, 200, photo), 2000: folderOfPhotos(b, 2000, photo)}
	peaks := map[int][]float64{}
	for b.Loop() {
		for count, folder := range folders {
			peaks[count] = append(peaks[count], importCost(b, count, folder).peakMiB)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(peaks[200]), "MiB-for-200")
	b.ReportMetric(median(peaks[2000]), "MiB-for-2000")
}
