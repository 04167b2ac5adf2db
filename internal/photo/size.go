package photo

import (
	"context"
	"image"
	"image/draw"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// budgetPerPixel is the bytes that keep a portrait photo of 1,080 pixels' width within 240 kB.
const budgetPerPixel = 240_000.0 / (1080 * 1440)

// Resize makes a still of an upload or a served image, at exactly this upright size:
// a PNG if it has transparency, and otherwise a JPEG.
func (p *Processor) Resize(ctx context.Context, data []byte, size image.Point) (blog.Encoded, error) {
	if area(size) > fullLimit.pixels {
		return p.resizeAt(ctx, data, size, largeQuality)
	}
	// A phone loads many of these, so a picture with much detail gives up a little of it.
	return p.resizeAt(ctx, data, size, smallQuality, smallQuality-5, smallQuality-10)
}

// Flatten is Resize that always makes a JPEG, on white.
func (p *Processor) Flatten(ctx context.Context, data []byte, size image.Point) (flat blog.Encoded, err error) {
	unturned := func(file *format.File) image.Point { return file.Orientation.Apply(size) }
	err = p.withPixels(ctx, data, unturned, func(file *format.File, decoded image.Image) (err error) {
		pic := prepare(file, decoded, unturned(file))
		if pixels, mayBeClear := pic.pixels.(*image.RGBA); mayBeClear {
			paper := image.NewRGBA(pixels.Bounds())
			draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
			draw.Draw(paper, paper.Rect, pixels, paper.Rect.Min, draw.Over)
			pic.pixels = paper
		}
		flat, err = encode(pic, blog.MaxUploadBytes, fullQuality, false)
		return err
	})
	return flat, err
}

// resizeAt takes the first of the qualities that keeps to the budget, or else the last.
func (p *Processor) resizeAt(ctx context.Context, data []byte, size image.Point, qualities ...int) (sized blog.Encoded, err error) {
	unturned := func(file *format.File) image.Point { return file.Orientation.Apply(size) }
	err = p.withPixels(ctx, data, unturned, func(file *format.File, decoded image.Image) (err error) {
		pic := prepare(file, decoded, unturned(file))
		budget := int(budgetPerPixel * float64(area(size)))
		for _, quality := range qualities {
			if sized, err = encode(pic, blog.MaxUploadBytes, quality, false); err != nil {
				return err
			}
			if sized.ContentType == asPNG.contentType || len(sized.Data) <= budget {
				break
			}
		}
		return nil
	})
	return sized, err
}
