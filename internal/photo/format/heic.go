package format

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
)

// minHEICWidth is where the embedded decoder starts to work. Below it, libheif
// pads rows of chroma further than its wrapper expects, which scrambles them.
const minHEICWidth = 97

var errNoHEIC = blog.Errorf(blog.UnsupportedFormat,
	"this server was built without the HEIC decoder; save the photo as JPEG")

func parseHEIC(data []byte) (*File, error) {
	if !heicBuiltIn {
		return nil, errNoHEIC
	}
	img, err := readHEIFImage(data, "hvc1")
	if err != nil {
		return nil, err
	}
	if img.stored.Dx() < minHEICWidth {
		return nil, unsupportedError("a width under 97 pixels")
	}
	img.DecodeBytes = wasmBytes(data) + img.pixels*24
	img.decode = func(ctx context.Context) (image.Image, error) {
		plain, err := untransformed(data)
		if err != nil {
			return nil, err
		}
		decoded, err := decodeIsolated(ctx, "heic", plain)
		if err != nil {
			return nil, err
		}
		if planar, ok := decoded.(*image.YCbCr); ok {
			img.heicCoding().toJPEGCoding(planar)
		}
		return img.cropped(decoded)
	}
	return &img.File, nil
}

// untransformed returns a copy of the file with the one brand that the decoder
// always takes, and without crops and rotations. It fails on odd crops, and a
// picture is cheaper to turn once it is small.
func untransformed(data []byte) ([]byte, error) {
	plain := withMajorBrand(data, "heic")
	h, err := readHEIF(plain)
	if err != nil {
		return nil, err
	}
	for _, link := range h.transformLinks {
		clear(link)
	}
	return plain, nil
}

// heicCoding prefers what the container says to what the stream does.
func (h *heif) heicCoding() videoCoding {
	if codes := h.property("colr", "nclx"); codes.take(4) != nil {
		return videoCoding{matrix: codes.big(2), fullRange: codes.big(1)&0x80 != 0}
	}
	return readHEVC(h.property("hvcC", "").rest, nil).coding
}
