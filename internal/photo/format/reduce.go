package format

import "image"

// ReduceFor lets Decode divide both sides by a power of two, if the format can
// do so as it decodes, when the pixels are to be scaled to size. It lowers
// DecodeBytes to match, and is called at most once.
func (f *File) ReduceFor(size image.Point) {
	// Reducing takes plain averages, so some scaling is left for a better filter.
	const margin = 1.25
	scale := min(float64(f.Size.X)/float64(size.X), float64(f.Size.Y)/float64(size.Y))
	for f.halvings < f.maxHalvings && scale/2 >= margin {
		f.halvings, scale = f.halvings+1, scale/2
	}
	f.DecodeBytes -= f.canvasBytes - f.canvasBytes>>(2*f.halvings)
}

// halved returns a size or a corner after so many halvings, rounded up.
func halved(p image.Point, halvings int) image.Point {
	return image.Pt(ceilDiv(p.X, 1<<halvings), ceilDiv(p.Y, 1<<halvings))
}

// samples is one channel of an image, from its corner.
type samples struct {
	pix    []byte
	stride int
}

// average fills a rectangle of a reduced canvas from a tile, whose bounds are those
// on the whole canvas. A sample belongs to the tile in which its square begins.
func average(canvas, tile samples, bounds image.Rectangle, halvings int) {
	side, size := 1<<halvings, bounds.Size()
	first, end := halved(bounds.Min, halvings), halved(bounds.Max, halvings)
	columns := make([]int, size.X)
	for y := first.Y; y < end.Y; y++ {
		top, row := y*side-bounds.Min.Y, canvas.pix[y*canvas.stride:][:end.X]
		if side == 1 {
			copy(row[first.X:], tile.pix[top*tile.stride:])
			continue
		}
		height := min(side, size.Y-top)
		clear(columns)
		for i := range height {
			for x, sample := range tile.pix[(top+i)*tile.stride:][:len(columns)] {
				columns[x] += int(sample)
			}
		}
		for x := first.X; x < end.X; x++ {
			left, sum := x*side-bounds.Min.X, 0
			square := columns[left:min(left+side, size.X)]
			for _, column := range square {
				sum += column
			}
			count := len(square) * height
			row[x] = byte((sum + count/2) / count)
		}
	}
}
