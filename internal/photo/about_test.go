//go:build !race && !noheic

package photo_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
)

// tagged has exiftool write tags into a copy of a file, in the place of those that it had.
func tagged(t *testing.T, name string, file []byte, tags ...string) []byte {
	t.Helper()
	needTools(t, "exiftool")
	path := saved(t, name, file)
	run(t, "exiftool", append(append([]string{"-ignoreMinorErrors", "-overwrite_original", "-all=", "-EXIF:Artist="}, tags...), path)...)
	return readFile(t, path)
}

func describe(t *testing.T, file []byte) blog.About {
	t.Helper()
	about, err := photo.Describe(file)
	if err != nil {
		t.Fatal(err)
	}
	return about
}

func TestEveryFormatGivesItsDetails(t *testing.T) {
	img := upright.image(fixtureSize)
	for name, file := range map[string][]byte{
		"a.jpg": jpegOf(t, img), "a.png": pngOf(t, img), "a.webp": fixture(t, "alpha.webp"), "a.tif": fixture(t, "p3-sideways.tif"),
		"a.heic": fixture(t, "still.heic"), "a.avif": fixture(t, "still.avif"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upload := tagged(t, name, file,
				"-EXIF:DateTimeOriginal=2021:03:04 05:06:07", "-EXIF:OffsetTimeOriginal=+02:00", "-EXIF:SubSecTimeOriginal=050",
				"-EXIF:Make=NIKON CORPORATION", "-EXIF:Model=NIKON Z 6", "-EXIF:LensModel=NIKKOR Z 50mm f/1.8 S",
				"-EXIF:ExposureTime=1/250", "-EXIF:FNumber=2.8", "-EXIF:ISO=400", "-EXIF:FocalLength=50",
				"-EXIF:Artist=Зоя", "-EXIF:Copyright=© Zoë", "-XMP-dc:Description=Low tide", "-XMP-iptcCore:AltTextAccessibility=Boats on mud",
				"-EXIF:SerialNumber="+secret, "-EXIF:LensSerialNumber="+secret, "-XMP:City="+secret, "-GPSLatitude=1")
			got := describe(t, upload)
			wantEqual(t, "details", got.Details, blog.Details{
				TakenAt: "2021-03-04T05:06:07.05+02:00", Camera: "NIKON Z 6", Lens: "NIKKOR Z 50mm f/1.8 S",
				Exposure: "1/250", Aperture: 2.8, ISO: 400, FocalLength: 50, Artist: "Зоя", Copyright: "© Zoë",
			})
			wantEqual(t, "texts", []string{got.Caption, got.Alt}, []string{"Low tide", "Boats on mud"})
			wantEqual(t, "what Process says", process(t, upload).About, got)
		})
	}
}

func TestXMPAloneGivesTheDetails(t *testing.T) {
	got := describe(t, tagged(t, "a.gif", gifOf(t, upright.image(fixtureSize)),
		"-XMP-tiff:Make=Apple", "-XMP-tiff:Model=iPhone 13", "-XMP-aux:Lens=Wide", "-XMP-exif:ExposureTime=2.5", "-XMP-exif:FNumber=1.5",
		"-XMP-exif:ISO=50", "-XMP-exif:FocalLength=5.7", "-XMP-dc:Creator=Ada", "-XMP-dc:Creator=Bob", "-XMP-dc:Rights=CC0"))
	wantEqual(t, "details", got.Details, blog.Details{
		Camera: "Apple iPhone 13", Lens: "Wide", Exposure: "2.5", Aperture: 1.5, ISO: 50, FocalLength: 5.7, Artist: "Ada, Bob", Copyright: "CC0",
	})
}

func TestTheCaptionIsWhatAPersonWrote(t *testing.T) {
	img := upright.image(fixtureSize)
	files := map[string][]byte{"a.jpg": jpegOf(t, img), "a.png": pngOf(t, img), "a.tif": fixture(t, "p3-sideways.tif")}
	const boilerplate = "-EXIF:ImageDescription=OLYMPUS DIGITAL CAMERA   "
	for name, tt := range map[string]struct {
		file string
		tags []string
		want string
	}{
		"EXIF in lines":          {"a.jpg", []string{"-EXIF:ImageDescription= Low\r\ntide\x1b "}, "Low\ntide"},
		"EXIF in Latin-1":        {"a.jpg", []string{"-charset", "EXIF=Latin", "-EXIF:ImageDescription=Marée"}, "Marée"},
		"IPTC in Latin-1":        {"a.jpg", []string{boilerplate, "-IPTC:Caption-Abstract=Marée"}, "Marée"},
		"IPTC in UTF-8":          {"a.tif", []string{"-IPTC:CodedCharacterSet=UTF8", "-IPTC:Caption-Abstract=На волнах"}, "На волнах"},
		"IPTC in unmarked UTF-8": {"a.jpg", []string{"-charset", "IPTC=UTF8", "-IPTC:Caption-Abstract=На волнах"}, "На волнах"},
		"IPTC in a PNG":          {"a.png", []string{"-IPTC:Caption-Abstract=Gull"}, "Gull"},
		"XMP before EXIF":        {"a.jpg", []string{"-EXIF:ImageDescription=Old", "-XMP-dc:Description=New", "-XMP-dc:Description-de=Neu"}, "New"},
		"a title as last resort": {"a.jpg", []string{boilerplate, "-XMP-dc:Title=Gull"}, "Gull"},
		"compressed PNG text":    {"a.png", []string{"-z", "-PNG:Description=" + strings.Repeat("tide ", 99)}, strings.Repeat("tide ", 98) + "tide"},
		"too long":               {"a.png", []string{"-z", "-XMP-dc:Description=" + strings.Repeat("é", 3000)}, strings.Repeat("é", blog.MaxCaptionLength)},
		"boilerplate":            {"a.jpg", []string{boilerplate, "-XMP-dc:Title=IMG_0042.JPG"}, ""},
		"the camera's name":      {"a.jpg", []string{"-EXIF:Model=XT-1", "-EXIF:ImageDescription=XT-1"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEqual(t, "caption", describe(t, tagged(t, tt.file, files[tt.file], tt.tags...)).Caption, tt.want)
		})
	}
}

func TestRealCamerasAreNamed(t *testing.T) {
	for name, want := range map[string]string{
		"iphone-12mp.heic": "Apple iPhone 13 Pro Max", "gps-nikon-422.jpg": "NIKON COOLPIX P6000", "png-icc-exif-xmp.png": "Google Pixel 4a",
	} {
		got := describe(t, readFile(t, filepath.Join(corpusDir(t), name)))
		wantEqual(t, name, []string{got.Details.Camera, got.Caption}, []string{want, ""})
	}
}
