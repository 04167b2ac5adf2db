package e2e_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// BenchmarkClipCopy compares the whole of posting a clip with ffmpeg's own copy of it.
func BenchmarkClipCopy(b *testing.B) {
	for _, megabytes := range []int{20, 500} {
		for _, originals := range []string{"db", "off"} {
			b.Run(fmt.Sprintf("%dMB/originals=%s", megabytes, originals), func(b *testing.B) {
				film, copied := largeClip(b, megabytes), filepath.Join(b.TempDir(), "copy.mp4")
				ada := testenv.Serve(b, "--data", b.TempDir(), "--originals", originals, "--rate-limit", "off").SignUp("ada")
				var posting, copying time.Duration
				for b.Loop() {
					began := time.Now()
					testenv.FFmpeg(b, "-i "+film+" -c copy -movflags +faststart "+copied)
					copying += time.Since(began)
					began = time.Now()
					postFile(b, ada, film)
					posting += time.Since(began)
				}
				b.ReportMetric(posting.Seconds()/float64(b.N), "post-s")
				b.ReportMetric(copying.Seconds()/float64(b.N), "ffmpeg-s")
			})
		}
	}
}

// BenchmarkBesideTranscoding counts photo posts and feeds from four clients, alone and while a clip is being transcoded.
func BenchmarkBesideTranscoding(b *testing.B) {
	film := testenv.Clip(b, "mp4", "-vf scale=1920:1080,noise=alls=9:allf=t,loop=88:20 -c:v mpeg4 -q:v 25 -an")
	ada, photo := testenv.Serve(b, "--data", b.TempDir(), "--rate-limit", "off", "--log-level", "warn").SignUp("ada"), testenv.Photo(b, 1, 3000, 2000)
	ada.Subscribe("ada")
	rate := func(request func()) float64 {
		const span = 3 * time.Second
		var count atomic.Int64
		began := time.Now()
		testenv.Concurrently(4, func(int) error {
			for ; time.Since(began) < span; count.Add(1) {
				request()
			}
			return nil
		})
		return float64(count.Load()) / time.Since(began).Seconds()
	}
	requests := map[string]func(){
		"posts": func() { ada.Send("POST", "/post", "image/jpeg", photo).Want(http.StatusOK) },
		"feeds": func() { ada.Get("/feed?images=links").Want(http.StatusOK) },
	}
	alone, beside := map[string]float64{}, map[string]float64{}
	for b.Loop() {
		for _, name := range []string{"posts", "feeds"} {
			alone[name] += rate(requests[name])
			var upload struct{ ID, State string }
			ada.Send("POST", "/uploads", "video/mp4", film).Want(http.StatusCreated).Decode(&upload)
			time.Sleep(time.Second)
			beside[name] += rate(requests[name])
			if ada.Get("/uploads/" + upload.ID).Decode(&upload); upload.State != "processing" {
				b.Fatal("the clip was done too soon to count")
			}
			ada.Do("DELETE", "/uploads/"+upload.ID).Want(http.StatusNoContent)
			time.Sleep(3 * time.Second)
		}
	}
	for name := range requests {
		b.ReportMetric(100*beside[name]/alone[name], "%-"+name)
	}
}
