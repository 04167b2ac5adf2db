package profile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"slices"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// ToSRGB returns img in sRGB, given its cleaned profile. Without a profile
// that it can apply it converts as image/color does. It is slow, and meant for
// CMYK and for tiny images.
func ToSRGB(img image.Image, profile []byte) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	if ink, ok := img.(*image.CMYK); ok && SpaceOf(profile) == CMYK {
		for y := range out.Rect.Dy() {
			copy(out.Pix[y*out.Stride:][:out.Stride], ink.Pix[y*ink.Stride:])
		}
		if transform(out.Pix, profile, 4) {
			return out
		}
	}
	draw.Draw(out, out.Rect, img, img.Bounds().Min, draw.Src)
	if SpaceOf(profile) == RGB && out.Opaque() && !transform(out.Pix, profile, 3) {
		return ToSRGB(img, nil)
	}
	return out
}

// transform turns pixels of four bytes, of which channels are used, into
// opaque sRGB in place. If it fails, they are spoilt.
func transform(pixels, profile []byte, channels int) (ok bool) {
	// The library panics on some malformed tags, and the picture is still worth having.
	defer func() { ok = recover() == nil && ok }()

	if !curvesFit(profile) {
		return false
	}
	parsed, err := icc.DecodeProfile(bytes.NewReader(profile))
	if err != nil {
		return false
	}
	const compensateBlack, clamp, mapGamut, optimize = true, true, false, true
	pipeline, err := parsed.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, compensateBlack, channels, clamp, mapGamut, optimize)
	if err != nil {
		return false
	}
	in, out := make([]float64, 4), make([]float64, 4)
	for pixel := range slices.Chunk(pixels, 4) {
		for i, v := range pixel {
			in[i] = float64(v) / 255
		}
		pipeline.TransformGeneral(out, in)
		for i, v := range out[:3] {
			pixel[i] = byte(min(max(v, 0), 1)*255 + 0.5)
		}
		pixel[3] = 0xff
	}
	return true
}

// curvesFit reports whether every sampled curve has the points that it
// declares. The library allocates them first, which could take 8 GiB.
func curvesFit(profile []byte) bool {
	for {
		_, rest, found := bytes.Cut(profile, []byte("curv"))
		if !found || len(rest) < 8 {
			return true
		}
		if points := binary.BigEndian.Uint32(rest[4:]); 2*int64(points) > int64(len(rest)) {
			return false
		}
		profile = rest
	}
}
