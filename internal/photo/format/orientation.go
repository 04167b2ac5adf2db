package format

import "image"

// Orientation is what turns stored pixels upright: first Transpose, then the
// flips. The zero value leaves them as they are.
type Orientation struct {
	Transpose, FlipX, FlipY bool
}

var exifOrientations = map[uint32]Orientation{
	2: {FlipX: true},
	3: {FlipX: true, FlipY: true},
	4: {FlipY: true},
	5: {Transpose: true},
	6: {Transpose: true, FlipX: true},
	7: {Transpose: true, FlipX: true, FlipY: true},
	8: {Transpose: true, FlipY: true},
}

// Upright reports whether the pixels need no turning.
func (o Orientation) Upright() bool { return o == Orientation{} }

// Apply returns the size that an image has once it is turned.
func (o Orientation) Apply(size image.Point) image.Point {
	if o.Transpose {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// then returns the orientation that does o and afterwards next.
func (o Orientation) then(next Orientation) Orientation {
	if next.Transpose {
		o = Orientation{Transpose: !o.Transpose, FlipX: o.FlipY, FlipY: o.FlipX}
	}
	return Orientation{Transpose: o.Transpose, FlipX: o.FlipX != next.FlipX, FlipY: o.FlipY != next.FlipY}
}
