package format

import (
	"bytes"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/img2web/img2web/internal/photo/profile"
)

// heifImage is the primary image of a HEIC or AVIF file.
type heifImage struct {
	File
	*heif
	stored, crop image.Rectangle
}

func readHEIFImage(data []byte, codec string, limit int64) (*heifImage, error) {
	h, err := readHEIF(data)
	if err != nil {
		return nil, err
	}
	if kind := h.primary.kind; kind != codec && kind != "grid" {
		return nil, unsupportedError("a derived image or a rare codec")
	}
	img := &heifImage{heif: h, stored: image.Rectangle{Max: h.primary.declaredSize()}}
	if err := checkSize(img.stored.Size(), limit); err != nil {
		return nil, err
	}
	if err := img.readTransforms(); err != nil {
		return nil, err
	}
	img.Size, img.Profile = img.crop.Size(), h.profile()

	// The container's transforms alone say which way is up: EXIF only repeats them.
	exif := cursor{rest: h.metadataItem("Exif")}
	exif.take(exif.big(4))
	img.metadata = metadataBlocks{exif: exif.rest, xmp: h.metadataItem("mime")}.found
	return img, nil
}

// metadataItem returns the first item of a kind that is not about another image, such as a gain map.
func (h *heif) metadataItem(kind string) []byte {
	for _, it := range h.items {
		if it.kind == kind && (len(it.describes) == 0 || slices.Contains(it.describes, h.primary)) {
			return it.data
		}
	}
	return nil
}

func (it *item) declaredSize() image.Point {
	c, _, _ := fullBox(findChunk(it.properties, "ispe"))
	return image.Pt(c.big(4), c.big(4))
}

// quarterTurns are anticlockwise, and mirrorings are top to bottom, then left to right.
var (
	quarterTurns = [4]Orientation{{}, exifOrientations[8], exifOrientations[3], exifOrientations[6]}
	mirrorings   = [2]Orientation{{FlipY: true}, {FlipX: true}}
)

func (img *heifImage) readTransforms() error {
	img.crop = img.stored
	for _, property := range img.primary.properties {
		c := cursor{rest: property.body}
		switch property.name {
		case "irot":
			img.Orientation = img.Orientation.then(quarterTurns[c.big(1)&3])
		case "imir":
			img.Orientation = img.Orientation.then(mirrorings[c.big(1)&1])
		case "clap":
			if !img.Orientation.Upright() {
				return unsupportedError("a crop after a rotation")
			}
			img.crop = cleanAperture(&c, img.stored.Size()).Intersect(img.stored)
		}
	}
	if img.crop.Empty() {
		return errNoPixels
	}
	return nil
}

// cleanAperture reads a crop, given as its size and the offset of its centre.
func cleanAperture(c *cursor, whole image.Point) image.Rectangle {
	fraction := func() float64 { return float64(int32(c.big(4))) / float64(max(c.big(4), 1)) }
	width, height, dx, dy := fraction(), fraction(), fraction(), fraction()
	left, top := dx+(float64(whole.X)-width)/2, dy+(float64(whole.Y)-height)/2
	return rectAt(int(left), int(top), image.Pt(int(math.Round(width)), int(math.Round(height))))
}

// cropped applies the crop to what a decoder returned.
func (img *heifImage) cropped(decoded image.Image) (image.Image, error) {
	whole, ok := decoded.(interface {
		SubImage(image.Rectangle) image.Image
	})
	if !ok || decoded.Bounds() != (image.Rectangle{Max: halved(img.stored.Max, img.halvings)}) {
		return nil, errors.New("the image is not the size that it declares")
	}
	return whole.SubImage(rectAt(img.crop.Min.X>>img.halvings, img.crop.Min.Y>>img.halvings, halved(img.Size, img.halvings))), nil
}

// coding prefers what the container says of an image to what its stream does.
func (it *item) coding(stream videoCoding) videoCoding {
	codes := it.property("colr", "nclx")
	if !codes.more() {
		return stream
	}
	return videoCoding{primaries: codes.big(2), transfer: codes.big(2), matrix: codes.big(2), fullRange: codes.big(1)&0x80 != 0}
}

// property reads a property of an image. What a grid does not say, its first tile may.
func (it *item) property(name, prefix string) *cursor {
	body := findProperty(it.properties, name, prefix)
	if body == nil && len(it.tiles) > 0 {
		body = findProperty(it.tiles[0].properties, name, prefix)
	}
	return &cursor{rest: body}
}

// findProperty returns the rest of the first property that begins with prefix, or nil.
func findProperty(properties []chunk, name, prefix string) []byte {
	for _, p := range properties {
		if rest, ok := bytes.CutPrefix(p.body, []byte(prefix)); ok && p.name == name {
			return rest
		}
	}
	return nil
}

func (h *heif) profile() []byte {
	for _, kind := range []string{"prof", "rICC"} {
		if icc := profile.Clean(h.primary.property("colr", kind).rest); icc != nil {
			return icc
		}
	}
	codes := h.primary.property("colr", "nclx")
	return profile.FromCodePoints(codes.big(2), codes.big(2))
}
