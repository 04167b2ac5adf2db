package format

import "image"

// codedPixels returns the most pixels that any image in the file decodes to.
// The decoder cannot be given a limit, and it trusts the coded data over the
// container, so it is the coded data that is held to ours.
func (h *heif) codedPixels() (int64, error) {
	own := map[*item]int64{}
	for _, it := range h.items {
		size := it.codedSize()
		if size == (image.Point{}) {
			continue
		}
		if err := checkSize(size, maxCodedPixels); err != nil {
			return 0, err
		}
		own[it] = area(size)
	}
	var most int64
	for _, it := range h.items {
		var tiled int64
		for _, tile := range it.tiles {
			if tiled += own[tile]; it.kind == "grid" && (len(tile.tiles) > 0 || tiled > 2*maxWholePixels) {
				return 0, unsupportedError("nested or oversized tiles")
			}
		}
		most = max(most, own[it], tiled)
	}
	return most, nil
}

// codedSize returns zero for an item that is not an image.
func (it *item) codedSize() image.Point {
	switch it.kind {
	case "av01":
		return av1Size(it.data)
	case "grid":
		c := cursor{rest: it.data}
		c.take(1) // The version.
		size := fieldSize(c.big(1)&1 != 0)
		c.take(2) // Rows and columns.
		return image.Pt(c.big(size), c.big(size))
	}
	return image.Point{}
}
