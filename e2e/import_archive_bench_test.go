package e2e_test

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// packer starts an archive. Neither kind compresses, as photos and videos do not shrink.
type packer func(w io.Writer) (add func(name string, data []byte) error, end func() error)

func packZip(w io.Writer) (add func(string, []byte) error, end func() error) {
	archive := zip.NewWriter(w)
	return func(name string, data []byte) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	}, archive.Close
}

func packTgz(w io.Writer) (add func(string, []byte) error, end func() error) {
	stream, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
	archive := tar.NewWriter(stream)
	return func(name string, data []byte) error {
		headerErr := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))})
		_, err := archive.Write(data)
		return errors.Join(headerErr, err)
	}, func() error { return errors.Join(archive.Close(), stream.Close()) }
}

// writeTakeout makes an archive of 250 KB an entry. Half the entries are sidecars. Of the
// rest a tenth are videos, and the others small photos but for a run of 12 MP ones at the end.
func writeTakeout(b *testing.B, pack packer, entries int) (path string, photos int) {
	small, large := distinctPhotos(b, 160, 120), distinctPhotos(b, 4000, 3000)
	video := make([]byte, 5_000_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(video)
	file, err := os.Create(filepath.Join(b.TempDir(), "takeout"))
	testenv.Check(b, err)
	buffered := bufio.NewWriterSize(file, 1<<20)
	add, end := pack(buffered)
	for n := range entries / 2 {
		name, data := fmt.Sprintf("IMG_%05d.jpg", n), small(n)
		if n%10 == 0 {
			name, data = fmt.Sprintf("VID_%05d.mp4", n), video
		} else if photos++; n >= entries/2-entries/500 {
			data = large(n)
		}
		sidecar := fmt.Appendf(nil, `{"title": %q, "description": "Low tide", "photoTakenTime": {"timestamp": "%d"}}`, name, 1_500_000_000+n)
		name = "Takeout/Google Photos/Photos from 2017/" + name
		testenv.Check(b, errors.Join(add(name, data), add(name+".supplemental-metadata.json", sidecar)))
	}
	testenv.Check(b, errors.Join(end(), buffered.Flush(), file.Close()))
	return file.Name(), photos
}

// BenchmarkTakeout needs 5 GB in the temporary folder.
func BenchmarkTakeout(b *testing.B) {
	for _, kind := range []struct {
		name string
		pack packer
	}{{"zip", packZip}, {"tgz", packTgz}} {
		for _, entries := range []int{5_000, 20_000} {
			b.Run(fmt.Sprint(kind.name, "/", entries), func(b *testing.B) {
				path, photos := writeTakeout(b, kind.pack, entries)
				var took cost
				for b.Loop() {
					took = costOf(b, append(importIntoNewSite(b), path)...)
				}
				if want := fmt.Sprintf("\n%d posted, %d skipped, 0 failed.\n", photos, entries/2-photos); !strings.HasSuffix(took.output, want) {
					b.Fatalf("want %q at the end of:\n%s", want, took.output)
				}
				info, err := os.Stat(path)
				testenv.Check(b, err)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(info.Size())/1e9, "GB")
				b.ReportMetric(took.seconds, "s")
				b.ReportMetric(took.cpuSeconds, "CPU-s")
				b.ReportMetric(took.peakMiB, "MiB")
			})
		}
	}
}
