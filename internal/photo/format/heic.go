package format

import (
	"context"
	"errors"
	"image"
	"image/color"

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
	img.DecodeBytes = wasmBytes(data) + img.pixels*32
	img.decode = func(ctx context.Context) (image.Image, error) {
		plain, err := simplified(data)
		if err != nil {
			return nil, err
		}
		decoded, err := decodeIsolated(ctx, "heic", plain)
		if err != nil {
			return nil, err
		}
		if planar, ok := decoded.(*image.YCbCr); ok {
			if hasGaps(planar) {
				return nil, errors.New("the coded data is corrupt")
			}
			img.heicCoding().toJPEGCoding(planar)
		}
		return img.cropped(decoded)
	}
	return &img.File, nil
}

// simplified returns a copy of the file that the decoder cannot stumble over.
// It has the one brand that is always taken, and no list of channel depths,
// which some encoders get wrong. Crops and rotations are left to the pipeline,
// where the picture is turned once it is small.
func simplified(data []byte) ([]byte, error) {
	plain := withMajorBrand(data, "heic")
	h, err := readHEIF(plain)
	if err != nil {
		return nil, err
	}
	for _, link := range h.links {
		switch link.name {
		case "pixi", "clap", "irot", "imir":
			clear(link.body)
		}
	}
	return plain, nil
}

// hasGaps reports whether the decoder gave up part-way, which it does without
// an error. In fresh memory, the blocks that it never reached are all zero, and
// no colour is.
func hasGaps(img *image.YCbCr) bool {
	const smallestBlock = 8
	for y := 0; y < img.Rect.Dy(); y += smallestBlock {
		for x := 0; x < img.Rect.Dx(); x += smallestBlock {
			if img.YCbCrAt(x, y) == (color.YCbCr{}) {
				return true
			}
		}
	}
	return false
}

// heicCoding prefers what the container says to what the stream does.
func (h *heif) heicCoding() videoCoding {
	coding := readHEVC(h.property("hvcC", "").rest, nil).coding
	if codes := h.property("colr", "nclx"); codes.take(4) != nil {
		coding = videoCoding{matrix: codes.big(2), fullRange: codes.big(1)&0x80 != 0}
	}
	// Android phones label full-range tiles as limited. Like libheif, take only
	// the grid's own word for that.
	if h.primary.kind == "grid" && findProperty(h.primary.properties, "colr", "nclx") == nil {
		coding.fullRange = true
	}
	return coding
}
