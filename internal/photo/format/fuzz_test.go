package format

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/profile"
)

func addFixtures(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("..", "testdata", pattern))
		if len(paths) == 0 {
			f.Fatalf("no fixture matches %s", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data)
		}
	}
}

// checkFile holds for any bytes: nothing panics, every error is meant for the
// uploader, and stripping a stripped file changes nothing.
func checkFile(t *testing.T, data []byte) {
	file, err := Parse(data)
	if err == nil {
		file.Metadata()
	}
	decoded := err == nil && area(file.Size) <= 1<<16 && file.Name != "HEIC" && file.Name != "AVIF"
	if decoded {
		_, err = file.Decode(t.Context(), 1)
	}
	if blog.CodeOf(err) == blog.Internal {
		t.Fatalf("foreign error: %v", err)
	}
	if err != nil {
		return
	}
	if !decoded {
		return
	}
	reduced, _ := Parse(data)
	reduced.ReduceFor(image.Pt(8, 8))
	if _, err := reduced.Decode(t.Context(), 1); err != nil {
		t.Fatalf("the file decodes only at its whole size: %v", err)
	}
	if file.ContentType == "" {
		return
	}
	stripped, err := file.Strip(t.Context())
	if file.Animated && blog.CodeOf(err) == blog.DamagedImage {
		return
	}
	if err != nil {
		t.Fatalf("the file decodes, and cannot be stripped: %v", err)
	}
	again, err := Parse(stripped)
	if err != nil {
		t.Fatalf("the stripped file is refused: %v", err)
	}
	if _, err := again.Decode(t.Context(), 1); err != nil {
		t.Fatalf("the stripped file does not decode: %v", err)
	}
	if twice, _ := again.Strip(t.Context()); !bytes.Equal(twice, stripped) || again.Size != file.Size || again.Animated != file.Animated {
		t.Fatal("the stripped file does not pass through unchanged")
	}
	if !again.Orientation.Upright() || !again.Metadata().TakenAt.IsZero() || len(again.Metadata().Values) > 0 {
		t.Fatal("the stripped file has metadata")
	}
}

func FuzzJPEG(f *testing.F) {
	addFixtures(f, "*.jpg")
	f.Fuzz(checkFile)
}

func FuzzMetadata(f *testing.F) {
	f.Add([]byte("8BIM\x04\x04\x00\x00\x00\x00\x00\x09\x1c\x02\x78\x00\x04Gull"))
	f.Add([]byte("<RDF xmlns='" + rdfSpace + "'><Description><title xmlns='" + dublinSpace + "'><Alt><li>Gull</li></Alt></title></Description></RDF>"))
	f.Add([]byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x0f\x00\x02\x00\x00\x00\x04Gull"))
	f.Fuzz(func(t *testing.T, block []byte) {
		file := File{metadata: metadataBlocks{exif: block, xmp: block, iptc: block}.found}
		for field, values := range file.Metadata().Values {
			if field < Make || field > Alt || len(values) > 8 || slices.Contains(values, "") {
				t.Errorf("field %d has %q", field, values)
			}
		}
	})
}

func FuzzWebP(f *testing.F) {
	addFixtures(f, "*.webp")
	f.Fuzz(checkFile)
}

// FuzzHEIF covers the boxes, and the HEVC and AV1 headers within them.
func FuzzHEIF(f *testing.F) {
	addFixtures(f, "*.heic", "*.avif")
	f.Fuzz(checkFile)
}

// FuzzTIFFAndBMP also covers EXIF, which is a TIFF.
func FuzzTIFFAndBMP(f *testing.F) {
	addFixtures(f, "*.tif")
	var file bytes.Buffer
	if err := bmp.Encode(&file, image.NewRGBA(image.Rect(0, 0, 3, 2))); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	f.Fuzz(checkFile)
}

func FuzzGIF(f *testing.F) {
	first := image.NewPaletted(image.Rect(0, 0, 8, 8), palette.Plan9[:4])
	second := image.NewPaletted(image.Rect(2, 2, 6, 6), color.Palette{color.Transparent, color.White})
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{first, second}, Delay: []int{1, 2}}); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	f.Fuzz(checkFile)
}

func FuzzPNG(f *testing.F) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		f.Fatal(err)
	}
	chunks, err := splitPNG(file.Bytes())
	if err != nil {
		f.Fatal(err)
	}
	header, pixels := chunks[0], chunks[1]
	control := chunk{"fcTL", slices.Concat(make([]byte, 4), header.body[:8], make([]byte, 14))}
	for _, seed := range [][]chunk{
		{header, profileChunk(profile.FromCodePoints(12, 13)), {"eXIf", []byte("MM\x00*\x00\x00\x00\x08")}, pixels},
		{header, {"iTXt", []byte("XML:com.adobe.xmp\x00\x00\x00\x00\x00<RDF xmlns='" + rdfSpace + "'><Description><a><Alt><li>b")}, pixels},
		{header, {"tEXt", []byte("Raw profile type exif\x00\nexif\n8\n4d4d002a00000008")}, {"zTXt", []byte("Title\x00\x00x\x9c")}, pixels},
		{header, {"gAMA", []byte{0, 1, 0, 0}}, {"cHRM", bytes.Repeat([]byte{0, 0, 99, 0}, 8)}, pixels},
		{header, {"acTL", []byte{0, 0, 0, 2, 0, 0, 0, 0}}, control, pixels, control, {"fdAT", append(make([]byte, 4), pixels.body...)}},
	} {
		f.Add(joinPNG(seed).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		checkFile(t, data)
		checkFile(t, withTrueChecksums(data))
	})
}

// withTrueChecksums lets a mutated chunk reach the code behind the check.
func withTrueChecksums(data []byte) []byte {
	c := cursor{rest: bytes.Clone(data)}
	whole := c.rest
	for c.take(len(pngSignature)); c.more(); {
		length := c.big(4)
		sum := pngChecksum(chunk{string(c.take(4)), c.take(length)})
		copy(c.take(4), sum)
	}
	return whole
}
