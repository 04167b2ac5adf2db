//go:build linux && !race && !noheic

package photo_test

import (
	"bytes"
	"fmt"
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

// BenchmarkBesideVips reports the time of Process and of vipsthumbnail making
// the same sizes. They take turns, so both meet the same load.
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

func besideVips(b *testing.B, path string) {
	processor, upload, out := photo.NewProcessor(photo.Config{}), readFile(b, path), b.TempDir()
	got, err := processor.Process(b.Context(), upload) // This also starts the decoders' children.
	spent := map[string]time.Duration{}
	timed := func(who string, work func()) {
		cpu, began := cpuTime(b), time.Now()
		work()
		spent[who+"-wall-ms"] += time.Since(began)
		spent[who+"-cpu-ms"] += cpuTime(b) - cpu
	}
	for b.Loop() {
		if err != nil {
			b.Fatal(err)
		}
		timed("our", func() { got, err = processor.Process(b.Context(), upload) })
		timed("vips", func() { // As in Process, the thumbnail is made from the scaled image.
			full := vipsThumbnail(b, path, filepath.Join(out, "full"), got.Full)
			vipsThumbnail(b, full, filepath.Join(out, "thumbnail"), got.Thumbnail)
		})
		_, idle := run(b, "vipsthumbnail", "--vips-version")
		spent["vips-startup-ms"] += 2 * (idle.UserTime() + idle.SystemTime())
	}
	b.ReportMetric(0, "ns/op")
	for unit, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
	}
	for _, clock := range []string{"cpu", "wall"} {
		b.ReportMetric(float64(spent["our-"+clock+"-ms"])/float64(spent["vips-"+clock+"-ms"]), clock+"-ratio")
	}
}

func vipsThumbnail(b *testing.B, from, to string, like blog.Encoded) string {
	path, options := to+"."+strings.TrimPrefix(like.ContentType, "image/"), ""
	if like.ContentType == "image/jpeg" {
		options = "[Q=85]"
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
