//go:build !race && !noheic

package photo_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

// sample is a row of the corpus's manifest.
type sample struct {
	name, path      string
	size            image.Point
	frames          int
	alpha, location bool
	// tolerance is how far, of 255, it may be from the file at path.
	tolerance float64
}

var refusedSamples = map[string]struct {
	code  blog.Code
	cause string
}{
	"arithmetic.jpg":        {blog.UnsupportedFormat, "arithmetic coding"},
	"bmp-rle8.bmp":          {blog.UnsupportedFormat, "run-length compression"},
	"tiff-jpeg.tif":         {blog.UnsupportedFormat, "JPEG compression"},
	"reject-400mp.png":      {blog.TooLarge, "110 million"},
	"reject-html.jpg":       {blog.UnsupportedFormat, "not an image"},
	"reject-truncated.avif": {blog.DamagedImage, "incomplete"},
	"reject-truncated.jpg":  {blog.DamagedImage, "incomplete"},
}

func readManifest(t *testing.T) (samples []sample) {
	dir := corpusDir(t)
	rows := strings.Split(strings.TrimSpace(string(readFile(t, filepath.Join(dir, "MANIFEST.tsv")))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		number := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n } // A refused file has dashes.
		s := sample{
			name: fields[0], path: filepath.Join(dir, fields[0]), size: image.Pt(number(4), number(5)),
			frames: number(6), alpha: fields[7] == "yes", location: fields[8] == "yes", tolerance: 3,
		}
		switch s.name {
		case "avif-anim-alpha.avif":
			s.frames = 1 // The documented loss of AVIF animation.
		case "avif-p3-nclx.avif", "cmyk-noicc.jpg":
			// vips ignores the one's gamut and guesses a press for the other,
			// so they are compared with the file that they were made from.
			s.path = filepath.Join(dir, "orient-1.jpg")
		case "avif-hdr-pq.avif":
			// vips does not tone-map. This is its author's own rendering of the photo without HDR.
			s.path, s.tolerance = filepath.Join(dir, "gps-gainmap-444.jpg"), 11
		case "cmyk-swop.jpg":
			// vips does not compensate for the black of ink. This is the same photo in RGB.
			s.path = filepath.Join(dir, "p3.jpg")
		}
		samples = append(samples, s)
	}
	return samples
}

func TestCorpus(t *testing.T) {
	samples, outputs := readManifest(t), t.TempDir()
	needTools(t, "vips", "vipsheader", "exiftool")
	t.Run("samples", func(t *testing.T) {
		for _, s := range samples {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				checkSample(t, s, outputs)
			})
		}
	})

	t.Run("no metadata", func(t *testing.T) {
		for file, tags := range exiftool(t, outputs) {
			if found := slices.DeleteFunc(tags, isStructural); len(found) > 0 {
				t.Errorf("%s has %v", file, found)
			}
		}
	})
	t.Run("exiftool sees the locations in the uploads", func(t *testing.T) {
		tags := exiftool(t, corpusDir(t))
		for _, s := range samples {
			located := slices.ContainsFunc(tags[s.name], func(tag string) bool { return strings.Contains(tag, "GPSLatitude") })
			if s.location && !located {
				t.Errorf("no location found in %s", s.name)
			}
		}
	})
}

// checkSample leaves the served files in outputs.
func checkSample(t *testing.T, s sample, outputs string) {
	upload := readFile(t, filepath.Join(corpusDir(t), s.name))
	if refusal, ok := refusedSamples[s.name]; ok {
		wantRefused(t, upload, refusal.code, refusal.cause)
		return
	}
	got := process(t, upload)
	checkSize(t, s, len(upload), got.Full)
	reference := render(t, s.path)
	for role, served := range map[string]blog.Encoded{"full": got.Full, "thumbnail": got.Thumbnail} {
		path := filepath.Join(outputs, role+"-"+s.name+"."+strings.TrimPrefix(served.ContentType, "image/"))
		if err := os.WriteFile(path, served.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		rendered := render(t, path)
		if off := meanDistance(rendered, reference); off > s.tolerance {
			t.Errorf("%s is %.1f of 255 away from the reference", role, off)
		}
		wantEqual(t, role+" is transparent", !rendered.(interface{ Opaque() bool }).Opaque(), s.alpha)
		if role == "full" {
			wantEqual(t, "frames", countFrames(t, path, served), s.frames)
		}
	}
}

func checkSize(t *testing.T, s sample, uploadBytes int, full blog.Encoded) {
	t.Helper()
	scale := min(1, math.Sqrt(2048*1536/float64(s.size.X*s.size.Y)))
	if uploadBytes <= 1<<20 && !strings.HasSuffix(s.name, ".heic") {
		scale = 1
	}
	off := max(math.Abs(float64(full.Width)-scale*float64(s.size.X)), math.Abs(float64(full.Height)-scale*float64(s.size.Y)))
	if off > 2 || scale == 1 && off > 0 {
		t.Errorf("size = %v, want %v times %.3f", sizeOf(full), s.size, scale)
	}
}

// render has vips turn a file upright, convert it to sRGB and scale it to a small square.
func render(t *testing.T, path string) image.Image {
	t.Helper()
	dir := t.TempDir()
	whole, small := filepath.Join(dir, "whole.v"), filepath.Join(dir, "small.png")
	// Scaling while loading would use the preview that a HEIC embeds, or skew a JPEG's edges.
	run(t, "vips", uprightLoader(path), path, whole)
	args := []string{"thumbnail", whole, small, "32", "--height", "32", "--size", "force", "--no-rotate"}
	// Requested to convert an image that has no profile, vips shifts its tones.
	if header, _ := run(t, "vipsheader", "-a", whole); bytes.Contains(header, []byte("icc-profile-data")) {
		args = append(args, "--export-profile", "srgb")
	}
	run(t, "vips", args...)
	img, err := png.Decode(bytes.NewReader(readFile(t, small)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func uprightLoader(path string) string {
	if ext := filepath.Ext(path); ext == ".heic" || ext == ".avif" {
		return "heifload" // It turns the image itself, and vips does not pick it for a sequence.
	}
	return "autorot"
}

func meanDistance(a, b image.Image) float64 {
	size, total := a.Bounds().Size(), 0
	for y := range size.Y {
		for x := range size.X {
			total += distance(a.At(x, y), b.At(x, y))
		}
	}
	return float64(total) / float64(size.X*size.Y)
}

func countFrames(t *testing.T, path string, served blog.Encoded) int {
	t.Helper()
	if served.ContentType == "image/png" { // vips reads no APNG.
		return max(1, bytes.Count(served.Data, []byte("fcTL")))
	}
	header, _ := run(t, "vipsheader", "-a", path)
	_, rest, _ := strings.Cut(string(header), "n-pages: ")
	line, _, _ := strings.Cut(rest, "\n")
	pages, _ := strconv.Atoi(line) // Absent from a still.
	return max(1, pages)
}

// exiftool returns the tags of each file in dir, as "Group:Name".
func exiftool(t *testing.T, dir string) map[string][]string {
	t.Helper()
	out, _ := run(t, "exiftool", "-json", "-G", "-duplicates", "-unknown", "-extractEmbedded", dir)
	var files []map[string]any
	if err := json.Unmarshal(out, &files); err != nil {
		t.Fatal(err)
	}
	tags := map[string][]string{}
	for _, file := range files {
		name := filepath.Base(file["SourceFile"].(string))
		for tag := range file {
			tags[name] = append(tags[name], tag)
		}
	}
	return tags
}

// isStructural reports whether a tag describes how to show a file, and not where it came from.
func isStructural(tag string) bool {
	group, name, _ := strings.Cut(tag, ":")
	for _, word := range []string{"GPS", "Location", "Comment", "Thumbnail", "Warning", "Text"} {
		if strings.Contains(name, word) {
			return false
		}
	}
	return slices.Contains(strings.Fields("SourceFile ExifTool File Composite JFIF APP14 ICC_Profile PNG GIF RIFF"), group)
}
