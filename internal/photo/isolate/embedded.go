//go:build !noheic

package isolate

import (
	"bytes"
	"image"
	"slices"

	"github.com/gen2brain/heic"
)

// HEICBuiltIn reports whether this binary decodes HEIC.
const HEICBuiltIn = true

func heicIsWebAssembly() bool { return heic.Dynamic() != nil }

func decodeWithEmbedded(img HEVCImage) (image.Image, error) {
	const chromaAt, chromaMask, chroma420 = 16, 3, 1
	if grey := img.Config[chromaAt]&chromaMask == 0; !grey {
		return decodeAtAnyWidth(img)
	}
	// The Go module refuses a grey picture, such as an alpha plane. Declared as colour, it gets blank chroma from libheif.
	img.Config[chromaAt] |= chroma420
	decoded, err := decodeAtAnyWidth(img)
	if planar, ok := decoded.(*image.YCbCr); ok {
		decoded = &image.Gray{Pix: planar.Y, Stride: planar.YStride, Rect: planar.Rect}
	}
	return decoded, err
}

func decodeAtAnyWidth(img HEVCImage) (image.Image, error) {
	// libheif pads a row to at least 64 samples, which the Go module does not
	// expect. So a narrow picture is declared wider, and its planes are found afterwards.
	const narrowestRow, safeWidth = 64, 128
	if img.Size.X >= safeWidth || !heicIsWebAssembly() {
		return heic.Decode(bytes.NewReader(img.asFile(img.Size)))
	}
	decoded, err := heic.Decode(bytes.NewReader(img.asFile(image.Pt(safeWidth, img.Size.Y))))
	stride := max(narrowestRow, (img.Size.X+15)&^15)
	switch narrow := decoded.(type) {
	case *image.Gray:
		narrow.Stride, narrow.Rect.Max = stride, img.Size
	case *image.YCbCr:
		samples, chromaRows := slices.Concat(narrow.Y, narrow.Cb, narrow.Cr), len(narrow.Cb)/narrow.CStride
		narrow.YStride, narrow.CStride, narrow.Rect.Max = stride, min(stride, narrow.CStride), img.Size
		luma, chroma := stride*img.Size.Y, narrow.CStride*chromaRows
		narrow.Y, narrow.Cb, narrow.Cr = samples[:luma], samples[luma:][:chroma], samples[luma+chroma:][:chroma]
	}
	return decoded, err
}
