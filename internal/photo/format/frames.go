package format

import (
	"errors"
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

func checkFrames(size image.Point, frames []frame) error {
	if len(frames) == 0 {
		return errNoPixels
	}
	var pixels int64
	for _, fr := range frames {
		if fr.bounds.Empty() || !fr.bounds.In(image.Rectangle{Max: size}) {
			return errors.New("a frame lies outside the canvas")
		}
		if pixels += area(fr.bounds.Size()); pixels > maxFramePixels {
			return errTooManyFrames
		}
	}
	return nil
}

// decode returns the frame alone on a canvas of a size.
func (f frame) decode(size image.Point, decodeStill func(io.Reader) (image.Image, error)) (image.Image, error) {
	canvas := image.Rectangle{Max: size}
	img, err := decodeStill(f.still.reader())
	if err != nil {
		return img, err
	}
	if f.bounds == canvas {
		return img, nil
	}
	whole := image.NewRGBA(canvas)
	draw.Draw(whole, f.bounds, img, img.Bounds().Min, draw.Src)
	return whole, nil
}

func rectAt(x, y int, size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(image.Pt(x, y))
}
