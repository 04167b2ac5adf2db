package format

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
)

// frame is one picture of a GIF, PNG or WebP, wrapped as a still of the same
// format. Frames can so be decoded one at a time, and by decoders that know
// no animation.
type frame struct {
	bounds image.Rectangle
	still  pieces
}

func checkFrameBounds(size image.Point, frames []frame) error {
	if len(frames) == 0 {
		return errNoPixels
	}
	for _, fr := range frames {
		if fr.bounds.Empty() || !fr.bounds.In(image.Rectangle{Max: size}) {
			return errors.New("a frame lies outside the canvas")
		}
	}
	return nil
}

// decodeFirstFrame also decodes the later frames, to look for damage.
func decodeFirstFrame(size image.Point, frames []frame, decodeStill func(io.Reader) (image.Image, error)) (image.Image, error) {
	var pixels int64
	for i, fr := range frames[1:] {
		if pixels += area(fr.bounds.Size()); pixels > maxFramePixels {
			break
		}
		if _, err := decodeStill(fr.still.reader()); err != nil {
			return nil, fmt.Errorf("frame %d: %w", i+2, err)
		}
	}
	canvas := image.Rectangle{Max: size}
	first, err := decodeStill(frames[0].still.reader())
	if err != nil || frames[0].bounds == canvas {
		return first, err
	}
	whole := image.NewRGBA(canvas)
	draw.Draw(whole, frames[0].bounds, first, first.Bounds().Min, draw.Src)
	return whole, nil
}

func rectAt(x, y int, size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(image.Pt(x, y))
}
