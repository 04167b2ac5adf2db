//go:build linux && !race && !noheic

package photo_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/photo/isolate"
)

// BenchmarkBesideVips reports the CPU time that a Processor and vipsthumbnail take
// for the same four sizes. They take turns, so both meet the same load.
func BenchmarkBesideVips(b *testing.B) {
	dir := corpusDir(b)
	needTools(b, "vipsthumbnail")
	b.Setenv("VIPS_CONCURRENCY", "1") // More threads only add to its CPU time.
	for _, tt := range []struct{ name, file, heicDecoder string }{
		{"JPEG", "photo-12mp.jpg", ""},
		{"HEIC-system", "iphone-12mp.heic", ""},
		{"HEIC-embedded", "iphone-12mp.heic", "embedded"},
		{"PNG", "screenshot-4mp.png", ""},
	} {
		b.Run(tt.name, func(b *testing.B) {
			b.Setenv(isolate.HEICDecoderVariable, tt.heicDecoder)
			besideVips(b, filepath.Join(dir, tt.file))
		})
	}
}

// allSizes is what a post's photo is served at.
type allSizes struct{ full, thumbnail, medium, large blog.Encoded }

func makeAllSizes(b *testing.B, p *photo.Processor, upload []byte) allSizes {
	got, err := p.Process(b.Context(), upload)
	if err != nil {
		b.Fatal(err)
	}
	whole := image.Pt(got.Format.Width, got.Format.Height)
	return allSizes{
		full: got.Full, thumbnail: got.Thumbnail,
		medium: resized(b, p, got.Full.Data, mediumSize(whole)), large: resized(b, p, upload, largeSize(whole)),
	}
}

func mediumSize(whole image.Point) image.Point { return whole.Mul(1080).Div(whole.X) }

func largeSize(whole image.Point) image.Point {
	scale := min(1, math.Sqrt(3840*2160/float64(whole.X*whole.Y)))
	return image.Pt(int(scale*float64(whole.X)), int(scale*float64(whole.Y)))
}

func besideVips(b *testing.B, path string) {
	processor, upload, out := photo.NewProcessor(photo.Config{}), readFile(b, path), b.TempDir()
	got := makeAllSizes(b, processor, upload) // This also starts the decoders' children.
	spent := map[string]time.Duration{}
	timed := func(who string, work func()) {
		before := cpuTime(b)
		work()
		spent[who+"-cpu-ms"] += cpuTime(b) - before
	}
	for b.Loop() {
		timed("our", func() { makeAllSizes(b, processor, upload) })
		timed("vips", func() { // Each size has the source that ours has.
			full := vipsThumbnail(b, path, filepath.Join(out, "full"), got.full, photo.FullQuality)
			vipsThumbnail(b, full, filepath.Join(out, "thumbnail"), got.thumbnail, photo.SmallQuality)
			vipsThumbnail(b, full, filepath.Join(out, "medium"), got.medium, photo.SmallQuality)
			vipsThumbnail(b, path, filepath.Join(out, "large"), got.large, photo.LargeQuality)
		})
		timed("vips-startup", func() {
			for range 4 {
				run(b, "vipsthumbnail", "--vips-version")
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	for unit, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
	}
	ours, theirs := float64(spent["our-cpu-ms"]), float64(spent["vips-cpu-ms"])
	b.ReportMetric(ours/theirs, "ratio")
	b.ReportMetric(ours/(theirs-float64(spent["vips-startup-cpu-ms"])), "ratio-without-startup")
}

func vipsThumbnail(b *testing.B, from, to string, like blog.Encoded, quality int) string {
	path, options := to+"."+strings.TrimPrefix(like.ContentType, "image/"), ""
	if like.ContentType == "image/jpeg" {
		options = fmt.Sprintf("[Q=%d]", quality)
	}
	run(b, "vipsthumbnail", from, "--size", fmt.Sprintf("%dx%d", like.Width, like.Height), "-o", path+options)
	return path
}

// cpuTime includes the garbage collector and child processes, whether or not they have ended.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	processes, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range processes {
		// See proc_pid_stat(5). A process that has just ended reads as empty.
		const parentAt, userAt, systemAt, tick = 1, 11, 12, 10 * time.Millisecond
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > systemAt && fields[parentAt] == strconv.Itoa(os.Getpid()) {
			user, _ := strconv.Atoi(fields[userAt])
			system, _ := strconv.Atoi(fields[systemAt])
			total += time.Duration(user+system) * tick
		}
	}
	return total
}
