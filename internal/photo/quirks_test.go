package photo_test

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

// withoutHuffmanTables returns a JPEG by image/jpeg as a webcam would write it.
func withoutHuffmanTables(file []byte) []byte {
	head, _, _ := bytes.Cut(file, []byte("\xff\xc4"))
	_, scan, _ := bytes.Cut(file, []byte("\xff\xda"))
	return slices.Concat(head, []byte("\xff\xda"), scan)
}

// withStream changes the body of a PNG's last chunk of a name.
func withStream(file []byte, name string, change func(body []byte) []byte) []byte {
	at := bytes.LastIndex(file, []byte(name)) - 4
	body := file[at+8:][:binary.BigEndian.Uint32(file[at:])]
	return slices.Concat(file[:at], pngChunk(name, change(bytes.Clone(body))), file[at+8+len(body)+4:])
}

// withMoreRows adds to what the zlib stream after a prefix inflates to.
func withMoreRows(t *testing.T, prefix int, more string) func([]byte) []byte {
	return func(body []byte) []byte {
		rows, err := zlib.NewReader(bytes.NewReader(body[prefix:]))
		if err != nil {
			t.Fatal(err)
		}
		out := bytes.NewBuffer(bytes.Clone(body[:prefix]))
		stored, _ := zlib.NewWriterLevel(out, zlib.NoCompression)
		_, _ = io.Copy(stored, io.MultiReader(rows, bytes.NewReader([]byte(more))))
		_ = stored.Close()
		return out.Bytes()
	}
}

// rawGIF returns the upright picture with any screen, and whatever change makes of its indices.
func rawGIF(screen image.Point, change func(indices []byte) []byte) []byte {
	frame := image.NewPaletted(image.Rectangle{Max: fixtureSize}, color.Palette{red, green, blue, yellow})
	draw.Draw(frame, frame.Rect, upright.image(fixtureSize), image.Point{}, draw.Src)
	file, _ := binary.Append([]byte("GIF89a"), binary.LittleEndian, []uint16{uint16(screen.X), uint16(screen.Y)})
	file = append(file, 0x81, 0, 0)
	for _, c := range upright {
		file = append(file, c.R, c.G, c.B)
	}
	file = append(file, ',', 0, 0, 0, 0, byte(fixtureSize.X), 0, byte(fixtureSize.Y), 0, 0, 8)
	var coded bytes.Buffer
	w := lzw.NewWriter(&coded, lzw.LSB, 8)
	_, _ = w.Write(change(frame.Pix))
	_ = w.Close()
	for block := range slices.Chunk(coded.Bytes(), 255) {
		file = append(append(file, byte(len(block))), block...)
	}
	return append(file, 0, ';')
}

// rawTIFF returns one strip and its tags, which are in order and have one value each.
func rawTIFF(strip []byte, tags ...[2]int) []byte {
	tags = append(tags, [2]int{273, 8}, [2]int{279, len(strip)})
	slices.SortFunc(tags, func(a, b [2]int) int { return a[0] - b[0] })
	file := slices.Concat([]byte("MM\x00*"), words(8+len(strip)), strip, words(len(tags))[2:])
	for _, tag := range tags {
		file = append(file, words(tag[0]<<16|4, 1, tag[1])...)
	}
	return append(file, words(0)...)
}

func TestWhatBrowsersForgiveIsMended(t *testing.T) {
	img := upright.image(fixtureSize)
	aJPEG, aPNG, anAPNG := jpegOf(t, img), pngOf(t, img), apngOf(t, img, img)
	same := func(indices []byte) []byte { return indices }
	const endChunk = 12
	for name, tt := range map[string]struct{ upload, want []byte }{
		"Motion JPEG frame":     {withoutHuffmanTables(aJPEG), aJPEG},
		"PNG without IEND":      {aPNG[:len(aPNG)-endChunk], aPNG},
		"PNG with half an IEND": {aPNG[:len(aPNG)-5], aPNG},
		"PNG ending in zeros":   {slices.Concat(aPNG[:len(aPNG)-endChunk], make([]byte, 1<<20)), aPNG},
		"APNG without IEND":     {anAPNG[:len(anAPNG)-endChunk], anAPNG},
		"PNG with an extra row": {withStream(aPNG, "IDAT", withMoreRows(t, 0, string(make([]byte, 385)))), nil},
		"PNG without its sum":   {withStream(aPNG, "IDAT", func(body []byte) []byte { return body[:len(body)-4] }), nil},
		"GIF that overhangs":    {rawGIF(fixtureSize.Sub(image.Pt(1, 1)), same), rawGIF(fixtureSize, same)},
		"GIF without a screen":  {rawGIF(image.Point{}, same), rawGIF(fixtureSize, same)},
		"GIF with extra pixels": {rawGIF(fixtureSize, func(p []byte) []byte { return append(p, p...) }), rawGIF(fixtureSize, same)},
		"GIF past its palette":  {rawGIF(fixtureSize, func(p []byte) []byte { p[0] = 200; return p }), rawGIF(fixtureSize, same)},
	} {
		t.Run(name, func(t *testing.T) {
			got := process(t, tt.upload)
			wantEqual(t, "size", sizeOf(got.Full), fixtureSize)
			wantQuarters(t, got.Full, upright)
			if tt.want != nil {
				wantEqual(t, "served bytes", got.Full.Data, tt.want)
			}
		})
	}
}

func TestLaterGIFFramesAreMendedToo(t *testing.T) {
	first, second := rawGIF(fixtureSize, bytes.Clone), rawGIF(fixtureSize, func(p []byte) []byte { return append(p, 1, 2, 200) })
	const header = 13 + 12
	got := process(t, slices.Concat(first[:len(first)-1], second[header:]))
	if all, err := gif.DecodeAll(bytes.NewReader(got.Full.Data)); err != nil || len(all.Image) != 2 {
		t.Errorf("the served animation does not decode to two frames: %v", err)
	}
}

func TestMissingPixelsAreNotMended(t *testing.T) {
	aPNG := pngOf(t, noise(fixtureSize, true))
	wantRefused(t, rawGIF(fixtureSize, func(p []byte) []byte { return p[1:] }), blog.DamagedImage, "GIF")
	wantRefused(t, withStream(aPNG, "IDAT", func(body []byte) []byte { return body[:len(body)-20] }), blog.DamagedImage, "PNG")
	wantRefused(t, withStream(aPNG, "IDAT", func(body []byte) []byte { body[len(body)-1]++; return body }), blog.DamagedImage, "PNG")
}

func TestFaxFollowsItsPhotometricTag(t *testing.T) {
	// In Group 4 each 1 repeats the row above, and above the first is a row of zeros.
	zeros := []byte{0xff, 0x00, 0x10, 0x01}
	for photometric, want := range []color.NRGBA{{255, 255, 255, 255}, {0, 0, 0, 255}} {
		got := process(t, rawTIFF(zeros, [2]int{256, 8}, [2]int{257, 8}, [2]int{259, 4}, [2]int{262, photometric}))
		wantQuarters(t, got.Full, quarters{want, want, want, want})
	}
}

func TestSoundFilesThatAreNotReadAreNamed(t *testing.T) {
	aTIFF := func(tags ...[2]int) []byte {
		return rawTIFF(make([]byte, 256), append(tags, [2]int{256, 8}, [2]int{257, 8})...)
	}
	aJPEG, rgb := jpegOf(t, upright.image(fixtureSize)), [2]int{262, 2}
	for cause, upload := range map[string][]byte{
		"two-dimensional":        aTIFF([2]int{259, 3}, [2]int{292, 5}),
		"planar":                 aTIFF(rgb, [2]int{277, 3}, [2]int{284, 2}),
		"not alpha":              aTIFF(rgb, [2]int{277, 4}),
		"lowest bit first":       aTIFF([2]int{266, 2}),
		"number of samples":      aTIFF(rgb, [2]int{258, 8}, [2]int{277, 3}),
		"BigTIFF":                []byte("II+\x00\x08\x00\x00\x00"),
		"JPEG XL":                []byte("\xff\x0a\xfa\x7f"),
		"JPEG 2000":              []byte("\x00\x00\x00\x0cjP  \r\n\x87\n"),
		"camera raw":             []byte("FUJIFILMCCD-RAW 0201"),
		"hierarchical":           overwritten(aJPEG, "\xff\xc0", 1, []byte{0xc5}),
		"given after its pixels": overwritten(aJPEG, "\xff\xc0", 5, []byte{0, 0}),
		"CgBI":                   slices.Concat([]byte("\x89PNG\r\n\x1a\n"), pngChunk("CgBI", words(0)), pngOf(t, noise(fixtureSize, true))[8:]),
		"without a cover image":  slices.Concat(overwritten(fixture(t, "still.avif"), "meta", 0, []byte("free")), words(8), []byte("moov")),
	} {
		t.Run(cause, func(t *testing.T) { wantRefused(t, upload, blog.UnsupportedFormat, cause) })
	}
}
