package photo_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// secret is in the metadata of the fixtures, and must be in no output.
const secret = "SECRET"

var (
	red, green   = color.NRGBA{220, 30, 30, 255}, color.NRGBA{30, 180, 60, 255}
	blue, yellow = color.NRGBA{30, 60, 220, 255}, color.NRGBA{240, 220, 40, 255}

	upright     = quarters{red, green, blue, yellow}
	seeThrough  = quarters{red, green, blue, {240, 220, 40, 0}}
	fixtureSize = image.Pt(128, 96)
)

// quarters is the colours of a test picture, in reading order.
type quarters [4]color.NRGBA

func (q quarters) image(size image.Point) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			img.SetNRGBA(x, y, q[2*(2*y/size.Y)+2*x/size.X])
		}
	}
	return img
}

// noise is a picture that no codec can compress.
func noise(size image.Point, opaque bool) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; opaque && i < len(img.Pix); i += 4 {
		img.Pix[i] = 0xff
	}
	return img
}

// fixture returns a file made by testdata/generate.sh.
func fixture(t testing.TB, name string) []byte { return readFile(t, filepath.Join("testdata", name)) }

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encoded(t testing.TB, encode func(io.Writer, image.Image) error, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func jpegOf(t testing.TB, img image.Image) []byte {
	return encoded(t, func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 95}) }, img)
}

func pngOf(t testing.TB, img image.Image) []byte {
	return encoded(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode, img)
}

func gifOf(t testing.TB, frames ...image.Image) []byte {
	colours := color.Palette{color.Transparent, red, green, blue, yellow}
	animation := gif.GIF{Delay: make([]int, len(frames))}
	for _, frame := range frames {
		indexed, ok := frame.(*image.Paletted)
		if !ok {
			indexed = image.NewPaletted(frame.Bounds(), colours)
			draw.Draw(indexed, indexed.Rect, frame, indexed.Rect.Min, draw.Src)
		}
		animation.Image = append(animation.Image, indexed)
	}
	return encoded(t, func(w io.Writer, _ image.Image) error { return gif.EncodeAll(w, &animation) }, nil)
}

// apngOf returns an animation of frames that have one size and colour type.
func apngOf(t testing.TB, frames ...image.Image) []byte {
	var file []byte
	var still []byte
	sequence := 0
	for i, frame := range frames {
		if i == 0 || frame != frames[i-1] {
			still = pngOf(t, frame)
		}
		start := bytes.Index(still, []byte("IDAT")) - 4
		if i == 0 {
			file = slices.Concat(still[:start], pngChunk("acTL", words(len(frames), 0)))
		}
		size := frame.Bounds().Size()
		file = append(file, pngChunk("fcTL", append(words(sequence, size.X, size.Y, 0, 0), 0, 1, 0, 10, 0, 0))...)
		sequence++
		pixels := still[start+8:][:binary.BigEndian.Uint32(still[start:])]
		if i == 0 {
			file = append(file, pngChunk("IDAT", pixels)...)
			continue
		}
		file = append(file, pngChunk("fdAT", append(words(sequence), pixels...))...)
		sequence++
	}
	return append(file, pngChunk("IEND", nil)...)
}

const afterPNGHeader = 33

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(v))
	}
	return data
}

func pngChunk(name string, body []byte) []byte {
	named := append([]byte(name), body...)
	return slices.Concat(words(len(body)), named, words(int(crc32.ChecksumIEEE(named))))
}

func withChunk(file []byte, name, body string) []byte {
	return slices.Concat(file[:afterPNGHeader], pngChunk(name, []byte(body)), file[afterPNGHeader:])
}

func withSegment(file []byte, marker byte, body string) []byte {
	return slices.Concat(file[:2], []byte{0xff, marker}, words(len(body) + 2)[2:], []byte(body), file[2:])
}

// exif returns an EXIF block with an orientation and the secret.
func exif(orientation int) string {
	return "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03" + string(words(1, orientation<<16, 0)) + secret
}

func withOrientation(file []byte, orientation int) []byte {
	return withSegment(file, 0xe1, "Exif\x00\x00"+exif(orientation))
}

// overwritten returns a copy of file with other bytes at an offset from the first match of mark.
func overwritten(file []byte, mark string, offset int, other []byte) []byte {
	file = bytes.Clone(file)
	copy(file[bytes.Index(file, []byte(mark))+offset:], other)
	return file
}
