package format

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"slices"
)

// pngPixels decodes a PNG, and learns on the way which of its bytes are needed.
type pngPixels struct {
	chunks []chunk
	used   paletteUse
}

// decode returns the first frame. It reads the others for their damage and their colours.
func (p *pngPixels) decode(ctx context.Context, _ int) (image.Image, error) {
	mended, err := mendPNG(ctx, p.chunks)
	if err != nil {
		return nil, err
	}
	p.chunks = mended
	frames, err := pngFrames(p.chunks)
	if err != nil {
		return nil, err
	}
	others := frames[1:]
	if indexOfChunk(p.chunks, "fcTL") > indexOfChunk(p.chunks, "IDAT") {
		// The picture for viewers that know no animation is not one of the frames.
		others = append(others, frame{still: joinPNG(p.chunks)})
	}
	for i, other := range others {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := p.decodeStill(other.still.reader()); err != nil {
			return nil, fmt.Errorf("frame %d: %w", i+2, err)
		}
	}
	return frames[0].decode(readPNGSize(p.chunks[0].body), p.decodeStill)
}

func (p *pngPixels) decodeStill(r io.Reader) (image.Image, error) {
	img, err := png.Decode(r)
	if indexed, ok := img.(*image.Paletted); ok {
		p.used.add(indexed.Pix)
	}
	return img, err
}

func (p *pngPixels) strip(context.Context) (pieces, error) {
	chunks, visible := slices.Clone(p.chunks), p.used
	colours := indexOfChunk(chunks, "PLTE")
	if colours < 0 {
		return joinPNG(chunks), nil
	}
	if i := indexOfChunk(chunks, "tRNS"); i >= 0 {
		chunks[i].body = p.used.keep(chunks[i].body, 1)
		for index, alpha := range chunks[i].body {
			visible[index] = alpha != 0
		}
	}
	chunks[colours].body = visible.keep(chunks[colours].body, 3)
	return joinPNG(chunks), nil
}
