package photo

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// Resize makes a still of an upload or a served image, at exactly this upright size.
func (p *Processor) Resize(ctx context.Context, data []byte, size image.Point) (sized blog.Encoded, err error) {
	unturned := func(file *format.File) image.Point { return file.Orientation.Apply(size) }
	err = p.withPixels(ctx, data, unturned, func(file *format.File, decoded image.Image) (err error) {
		pic := prepare(file, decoded, unturned(file))
		sized, err = encode(pic, sizeLimit{pixels: area(size), bytes: blog.MaxUploadBytes}, false)
		return err
	})
	return sized, err
}
