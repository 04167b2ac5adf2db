package photo

import (
	"image"
	"image/draw"

	"github.com/bbrks/go-blurhash"

	"github.com/img2web/img2web/internal/photo/profile"
)

// blurHash returns the placeholder that a client paints while the picture
// loads. A BlurHash is opaque sRGB, so the picture is laid on white and converted.
func blurHash(pic picture) (string, error) {
	const samples = 32 * 32 // Ample for twelve components.
	tiny := shrink(pic.pixels, samples)
	flat := image.NewRGBA(tiny.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, tiny, flat.Rect.Min, draw.Over)

	across, down := 4, 3
	if flat.Rect.Dy() > flat.Rect.Dx() {
		across, down = down, across
	}
	return blurhash.Encode(across, down, profile.ToSRGB(flat, pic.profile))
}
