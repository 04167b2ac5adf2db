package photo

import (
	"image"
	"image/draw"

	"github.com/img2web/img2web/internal/photo/profile"
)

// toDisplayColours gives a picture colours that browsers agree on. An RGB or grey
// profile travels with the pixels, which costs nothing and keeps a wide gamut;
// CMYK is converted. A profile that does not match its pixels is dropped.
func toDisplayColours(pic picture) picture {
	_, ink := pic.pixels.(*image.CMYK)
	_, grey := pic.pixels.(*image.Gray)
	switch space := profile.SpaceOf(pic.profile); {
	case ink:
		return toSRGB(pic)
	case grey && space == profile.RGB:
		rgba := image.NewRGBA(pic.pixels.Bounds())
		draw.Draw(rgba, rgba.Rect, pic.pixels, rgba.Rect.Min, draw.Src)
		return picture{rgba, pic.profile}
	case grey && space == profile.Grey, space == profile.RGB:
		return pic
	}
	return picture{pixels: pic.pixels}
}

func toSRGB(pic picture) picture { return picture{pixels: profile.ToSRGB(pic.pixels, pic.profile)} }
