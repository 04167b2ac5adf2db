package photo_test

import (
	"bytes"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

func pngClaiming(t *testing.T, width, height int) []byte {
	file := pngOf(t, upright.image(fixtureSize))
	return slices.Concat(file[:8], pngChunk("IHDR", append(words(width, height), 8, 2, 0, 0, 0)), file[afterPNGHeader:])
}

func TestRefusalsNameTheirCause(t *testing.T) {
	img := noise(fixtureSize, true)
	aJPEG, progressive, aGIF := jpegOf(t, img), fixture(t, "progressive.jpg"), gifOf(t, img, img)
	for _, tt := range []struct {
		name   string
		upload []byte
		code   blog.Code
		cause  string
	}{
		{"empty", nil, blog.UnsupportedFormat, "send JPEG"},
		{"SVG", []byte("<svg/>"), blog.UnsupportedFormat, "send JPEG"},
		{"text that starts like a BMP", []byte("BMW parts, new and used, for sale"), blog.UnsupportedFormat, "send JPEG"},
		{"video", []byte("\x00\x00\x00\x14ftypisom\x00\x00\x02\x00mp41"), blog.UnsupportedFormat, "send JPEG"},
		{"arithmetic JPEG", overwritten(aJPEG, "\xff\xc0", 1, []byte{0xc9}), blog.UnsupportedFormat, "arithmetic"},
		{"run-length BMP", overwritten(encoded(t, bmp.Encode, img), "BM", 30, []byte{1}), blog.UnsupportedFormat, "run-length"},
		{"JPEG in TIFF", fixture(t, "jpeg.tif"), blog.UnsupportedFormat, "JPEG compression"},
		{"too many bytes", append(bytes.Clone(aJPEG), make([]byte, blog.MaxUploadBytes)...), blog.TooLarge, "100 MiB"},
		{"too many PNG pixels", pngClaiming(t, 11_000, 10_001), blog.TooLarge, "110 million"},
		{"too long a side", pngClaiming(t, 1, 70_000), blog.TooLarge, "no side"},
		{"too many JPEG pixels", overwritten(aJPEG, "\xff\xc0", 5, []byte{80, 0, 80, 0}), blog.TooLarge, "210 million"},
		{"too many progressive pixels", overwritten(progressive, "\xff\xc2", 5, []byte{48, 0, 48, 0}), blog.TooLarge, "110 million"},
		{"too many GIF pixels", overwritten(aGIF, "GIF", 6, []byte{0, 80, 0, 80}), blog.TooLarge, "110 million"},
		{"too many AVIF pixels", overwritten(fixture(t, "still.avif"), "ispe", 8, words(8000, 7000)), blog.TooLarge, "50 million"},
		{"JPEG cut between scans", progressive[:bytes.LastIndex(progressive, []byte("\xff\xda"))], blog.DamagedImage, "JPEG"},
		{"corrupt last frame", slices.Concat(aGIF[:len(aGIF)-20], bytes.Repeat([]byte{0xff}, 18), []byte("\x00;")), blog.DamagedImage, "GIF"},
		{"corrupt PNG", overwritten(pngOf(t, img), "IDAT", 100, []byte("junk")), blog.DamagedImage, "PNG"},
	} {
		t.Run(tt.name, func(t *testing.T) { wantRefused(t, tt.upload, tt.code, tt.cause) })
	}
}

func TestInterruptedUploadsAreDamaged(t *testing.T) {
	img := noise(fixtureSize, true)
	for name, file := range map[string][]byte{
		"JPEG": jpegOf(t, img), "PNG": pngOf(t, img), "GIF": gifOf(t, img, img, img), "BMP": encoded(t, bmp.Encode, img),
		"WebP": fixture(t, "animated.webp"), "AVIF": fixture(t, "still.avif"),
	} {
		for _, length := range []int{40, len(file) / 2, len(file) - 30} {
			wantRefused(t, file[:length], blog.DamagedImage, name)
		}
	}
}

func TestHugeImageIsRefusedFromItsHeader(t *testing.T) {
	upload := pngClaiming(t, 20_000, 20_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantRefused(t, upload, blog.TooLarge, "20000×20000")
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestImageThatNeedsMoreThanAllMemoryIsRefused(t *testing.T) {
	_, err := photo.NewProcessor(photo.Config{Memory: 100 << 20}).Process(t.Context(), pngClaiming(t, 5000, 5000))
	wantError(t, err, blog.TooLarge, "allows 100 MiB")
}
