package format

import (
	"context"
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
	still  Pieces
}

// setFrames makes the file decode to its first frame.
func (f *File) setFrames(frames []frame, decodeStill func(io.Reader) (image.Image, error)) error {
	if len(frames) == 0 {
		return errNoPixels
	}
	canvas := image.Rectangle{Max: f.Size}
	for _, fr := range frames {
		if fr.bounds.Empty() || !fr.bounds.In(canvas) {
			return errors.New("a frame lies outside the canvas")
		}
	}
	if f.Animated {
		// Frames are never re-encoded, so they cannot be turned.
		f.Orientation = Orientation{}
	}
	f.decode = func(context.Context) (image.Image, error) {
		if err := checkFrames(frames[1:], decodeStill); err != nil {
			return nil, err
		}
		first, err := decodeStill(frames[0].still.reader())
		if err != nil || frames[0].bounds == canvas {
			return first, err
		}
		whole := image.NewRGBA(canvas)
		draw.Draw(whole, frames[0].bounds, first, first.Bounds().Min, draw.Src)
		return whole, nil
	}
	return nil
}

// checkFrames looks for damage, and spends on it no more than the largest still costs.
func checkFrames(frames []frame, decodeStill func(io.Reader) (image.Image, error)) error {
	var pixels int64
	for i, fr := range frames {
		if pixels += area(fr.bounds.Size()); pixels > maxPixels {
			break
		}
		if _, err := decodeStill(fr.still.reader()); err != nil {
			return fmt.Errorf("frame %d: %w", i+2, err)
		}
	}
	return nil
}

func rectAt(x, y int, size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(image.Pt(x, y))
}
