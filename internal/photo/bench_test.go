//go:build unix && !race && !noheic

package photo_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

// BenchmarkBesideVips reports the CPU time of Process and of vipsthumbnail
// making the same sizes. They take turns, so both meet the same load.
func BenchmarkBesideVips(b *testing.B) {
	dir := corpusDir(b)
	needTools(b, "vipsthumbnail")
	b.Setenv("VIPS_CONCURRENCY", "1") // More threads only add to its CPU time.
	for _, name := range []string{"photo-12mp.jpg", "iphone-12mp.heic", "screenshot-4mp.png"} {
		b.Run(name, func(b *testing.B) {
			path, processor := filepath.Join(dir, name), photo.NewProcessor(photo.Config{})
			upload, out := readFile(b, path), b.TempDir()
			var ours, theirs, startup time.Duration
			for b.Loop() {
				before := cpuTime(b)
				got, err := processor.Process(b.Context(), upload)
				if err != nil {
					b.Fatal(err)
				}
				ours += cpuTime(b) - before

				// As in Process, the thumbnail is made from the scaled image.
				full, took := vipsThumbnail(b, path, filepath.Join(out, "full"), got.Full)
				_, tookSmall := vipsThumbnail(b, full, filepath.Join(out, "thumbnail"), got.Thumbnail)
				theirs += took + tookSmall
				_, idle := run(b, "vipsthumbnail", "--vips-version")
				startup += 2 * (idle.UserTime() + idle.SystemTime())
			}
			b.ReportMetric(0, "ns/op")
			for unit, total := range map[string]time.Duration{"cpu-ms": ours, "vips-cpu-ms": theirs, "vips-startup-ms": startup} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
			b.ReportMetric(float64(ours)/float64(theirs), "ratio")
		})
	}
}

func vipsThumbnail(b *testing.B, from, to string, like blog.Encoded) (path string, took time.Duration) {
	path, options := to+"."+strings.TrimPrefix(like.ContentType, "image/"), ""
	if like.ContentType == "image/jpeg" {
		options = "[Q=85]"
	}
	_, state := run(b, "vipsthumbnail", from, "--size", fmt.Sprintf("%dx%d", like.Width, like.Height), "-o", path+options)
	return path, state.UserTime() + state.SystemTime()
}

// cpuTime includes the garbage collector and the decoders' child processes.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
