package photo_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/bbrks/go-blurhash"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
	"github.com/img2web/img2web/internal/photo/profile"
)

func TestOnlyMetadataIsLost(t *testing.T) {
	opaque, cutOut := upright.image(fixtureSize), seeThrough.image(fixtureSize)
	aJPEG, aPNG, aGIF, anAPNG := jpegOf(t, opaque), pngOf(t, cutOut), gifOf(t, cutOut, opaque), apngOf(t, cutOut, cutOut)
	aGIF = process(t, aGIF).Full.Data // Each frame has a colour that it does not use.
	const jfif = "JFIF\x00\x01\x01\x00\x00\x01\x00\x01"
	gifWith := func(block string) []byte { return slices.Concat(aGIF[:len(aGIF)-1], []byte(block+";")) }
	for _, tt := range []struct {
		name         string
		upload, want []byte
	}{
		{"JPEG EXIF", withOrientation(aJPEG, 1), aJPEG},
		{"JPEG comment", withSegment(aJPEG, 0xfe, secret), aJPEG},
		{"JPEG unknown segment", withSegment(aJPEG, 0xe9, secret), aJPEG},
		{"JPEG false profile", withSegment(aJPEG, 0xe2, "ICC_PROFILE\x00\x01\x01"+secret), aJPEG},
		{"JPEG thumbnail", withSegment(aJPEG, 0xe0, jfif+"\x02\x01"+secret), withSegment(aJPEG, 0xe0, jfif+"\x00\x00")},
		{"JPEG second image", slices.Concat(aJPEG, withOrientation(aJPEG, 1)), aJPEG},
		{"JPEG without its end marker", aJPEG[:len(aJPEG)-2], aJPEG},
		{"PNG text", withChunk(aPNG, "tEXt", "Comment\x00"+secret), aPNG},
		{"PNG unknown chunk", withChunk(aPNG, "prVt", secret), aPNG},
		{"PNG overlong known chunk", withChunk(aPNG, "sRGB", secret), aPNG},
		{"PNG trailing data", slices.Concat(aPNG, []byte(secret)), aPNG},
		{"APNG EXIF", withChunk(anAPNG, "eXIf", exif(6)), anAPNG},
		{"GIF comment", gifWith("!\xfe\x06" + secret + "\x00"), aGIF},
		{"GIF application data", gifWith("!\xff\x0bNETSCAPE2.0\x06" + secret + "\x00"), aGIF},
		{"GIF trailing data", slices.Concat(aGIF, []byte(secret)), aGIF},
	} {
		t.Run(tt.name, func(t *testing.T) {
			wantEqual(t, "served bytes", process(t, tt.upload).Full.Data, tt.want)
		})
	}
}

func TestWebPKeepsItsCodedPixels(t *testing.T) {
	for name, first := range map[string]string{
		"alpha.webp": "ALPH", "lossless.webp": "VP8L", "animated.webp": "ANIM", "animated-alpha.webp": "ANIM",
	} {
		t.Run(name, func(t *testing.T) {
			upload := fixture(t, name)
			want := upload[bytes.Index(upload, []byte(first)):bytes.Index(upload, []byte("EXIF"))]
			const headers = 30
			wantEqual(t, "chunks", process(t, append(upload, secret...)).Full.Data[headers:], want)
		})
	}
}

func TestPicturesComeOutRight(t *testing.T) {
	opaque, cutOut := upright.image(fixtureSize), seeThrough.image(fixtureSize)
	deep := image.NewNRGBA64(cutOut.Rect)
	draw.Draw(deep, deep.Rect, cutOut, image.Point{}, draw.Src)
	asTIFF := func(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }
	for _, tt := range []struct {
		name          string
		upload        []byte
		thumbnailType string
		want          quarters
	}{
		{"BMP", encoded(t, bmp.Encode, opaque), "image/png", upright},
		{"16-bit TIFF", encoded(t, asTIFF, deep), "image/png", seeThrough},
		{"animated GIF", gifOf(t, cutOut, opaque), "image/png", seeThrough},
		{"APNG", apngOf(t, cutOut, quarters{}.image(fixtureSize)), "image/png", seeThrough},
		{"progressive JPEG", fixture(t, "progressive.jpg"), "image/jpeg", upright},
		{"turned JPEG with restarts", withOrientation(fixture(t, "restart.jpg"), 2), "image/jpeg", quarters{green, red, yellow, blue}},
		{"turned lossy WebP", fixture(t, "sideways.webp"), "image/jpeg", upright},
		{"animated lossy WebP", fixture(t, "animated.webp"), "image/jpeg", upright},
		{"animated lossless WebP", fixture(t, "animated-alpha.webp"), "image/png", seeThrough},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := process(t, tt.upload)
			wantEqual(t, "size", sizeOf(got.Full), fixtureSize)
			wantEqual(t, "thumbnail type", got.Thumbnail.ContentType, tt.thumbnailType)
			wantQuarters(t, got.Thumbnail, tt.want)
		})
	}
}

func TestEveryOrientationComesOutUpright(t *testing.T) {
	for orientation, stored := range map[int]quarters{
		2: {green, red, yellow, blue},
		3: {yellow, blue, green, red},
		4: {blue, yellow, red, green},
		5: {red, blue, green, yellow},
		6: {green, yellow, red, blue},
		7: {yellow, green, blue, red},
		8: {blue, red, yellow, green},
	} {
		for _, size := range []image.Point{fixtureSize, {127, 95}} {
			t.Run(fmt.Sprint(orientation, size), func(t *testing.T) {
				img := stored.image(size)
				if orientation >= 5 {
					img = stored.image(image.Pt(size.Y, size.X))
				}
				for _, upload := range [][]byte{
					withOrientation(jpegOf(t, img), orientation),
					withChunk(pngOf(t, img), "eXIf", exif(orientation)),
				} {
					got := process(t, upload)
					wantEqual(t, "size", sizeOf(got.Full), size)
					wantQuarters(t, got.Full, upright)
				}
			})
		}
	}
}

func TestColourSurvives(t *testing.T) {
	large := pngOf(t, upright.image(image.Pt(800, 600)))
	p3 := profile.FromCodePoints(12, 13)
	for name, tt := range map[string]struct{ upload, want []byte }{
		"JPEG profile":    {format.JPEGWithProfile(withOrientation(jpegOf(t, noise(fixtureSize, true)), 3), p3), p3},
		"PNG profile":     {format.PNGWithProfile(large, p3), p3},
		"PNG code points": {withChunk(large, "cICP", "\x0c\x0d\x00\x01"), p3},
		"PNG gamma":       {withChunk(large, "gAMA", string(words(100_000))), profile.FromGamma(profile.SRGB, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			got := process(t, tt.upload)
			for _, served := range []blog.Encoded{got.Full, got.Thumbnail} {
				file, err := format.Parse(served.Data)
				if err != nil || file.Profile == nil {
					t.Fatalf("no profile: error %v", err)
				}
				wantEqual(t, "profile", file.Profile, tt.want)
			}
		})
	}
}

func TestBlurHashIsInSRGB(t *testing.T) {
	average := func(upload []byte) color.Color {
		// With the components that follow it ignored, a hash is its average colour.
		img, err := blurhash.Decode("00"+process(t, upload).BlurHash[2:6], 1, 1, 1)
		if err != nil {
			t.Fatal(err)
		}
		return img.At(0, 0)
	}
	flat := func(c color.NRGBA) []byte { return pngOf(t, quarters{c, c, c, c}.image(fixtureSize)) }
	for name, tt := range map[string]struct{ got, want color.Color }{
		"sRGB":        {average(flat(red)), red},
		"Display P3":  {average(withChunk(flat(color.NRGBA{234, 51, 35, 255}), "cICP", "\x0c\x0d\x00\x01")), color.NRGBA{255, 0, 0, 255}},
		"transparent": {average(flat(color.NRGBA{})), color.White},
		"turned TIFF": {average(fixture(t, "p3-sideways.tif")), average(pngOf(t, upright.image(fixtureSize)))},
	} {
		if distance(tt.got, tt.want) > 3 {
			t.Errorf("%s: average = %v, want %v", name, tt.got, tt.want)
		}
	}
}

var fixtureTime = time.Date(2021, 3, 4, 3, 6, 7, 0, time.UTC)

func TestTakenAt(t *testing.T) {
	dated := fixture(t, "p3.jpg")
	for name, tt := range map[string]struct {
		upload []byte
		want   time.Time
	}{
		"JPEG":         {dated, fixtureTime},
		"WebP":         {fixture(t, "alpha.webp"), fixtureTime},
		"TIFF":         {fixture(t, "p3-sideways.tif"), fixtureTime},
		"blank offset": {overwritten(dated, "+02:00", 0, []byte("   :  ")), time.Date(2021, 3, 4, 5, 6, 7, 0, time.Local)},
		"unset clock":  {overwritten(dated, "2021:03", 0, []byte("0000:00:00")), time.Time{}},
		"no EXIF":      {jpegOf(t, noise(fixtureSize, true)), time.Time{}},
	} {
		wantEqual(t, name, process(t, tt.upload).Details.Time(), tt.want)
	}
}
