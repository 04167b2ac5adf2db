package photo

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// The most that an avatar holds.
const (
	MaxAvatarSide  = 400
	MaxAvatarBytes = 128 << 10
)

// Avatar makes a small still of the square at the centre of an upload: a PNG
// if that has transparency, and otherwise a JPEG.
func (p *Processor) Avatar(ctx context.Context, upload []byte) (avatar blog.Encoded, err error) {
	err = p.withPixels(ctx, upload, avatarSource, func(file *format.File, decoded image.Image) (err error) {
		square := centreSquare(normalize(decoded))
		size := sizeWithin(square.Bounds().Size(), MaxAvatarSide*MaxAvatarSide)
		avatar, err = encodeToFill(prepare(file, square, size), MaxAvatarBytes)
		return err
	})
	return avatar, err
}

// avatarSource is the least that the decoded picture must cover.
func avatarSource(file *format.File) image.Point {
	return image.Pt(min(file.Size.X, MaxAvatarSide), min(file.Size.Y, MaxAvatarSide))
}

// centreSquare crops a normalized image.
func centreSquare(img image.Image) image.Image {
	whole := img.Bounds()
	side := min(whole.Dx(), whole.Dy())
	// The corner stays on the grid of shared chroma, whose cells are at most four pixels across.
	corner := whole.Min.Add(image.Pt((whole.Dx()-side)/2&^3, (whole.Dy()-side)/2&^3))
	return img.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(image.Rectangle{corner, corner.Add(image.Pt(side, side))})
}
