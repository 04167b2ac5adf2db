package format

import "slices"

// hasBrand recognises an ISO base media file by any brand in its first box.
func hasBrand(brands ...string) func([]byte) bool {
	return func(head []byte) bool {
		const longest = 256
		c := cursor{rest: head}
		size := c.big(4)
		if string(c.take(4)) != "ftyp" || size > longest {
			return false
		}
		for brand := range slices.Chunk(c.take(size-8), 4) {
			if slices.Contains(brands, string(brand)) {
				return true
			}
		}
		return false
	}
}

// splitBoxes returns the boxes that data starts with. What follows the last
// whole one is left out, since phones append data of their own. A file that is
// cut short shows in the locations of its items.
func splitBoxes(data []byte) []chunk {
	var boxes []chunk
	c := cursor{rest: data}
	for c.more() && len(boxes) < maxParts {
		size, name := c.big(4), string(c.take(4))
		switch size {
		case 0:
			size = len(c.rest)
		case 1:
			size = c.big(8) - 16
		default:
			size -= 8
		}
		if body := c.take(size); c.err == nil {
			boxes = append(boxes, chunk{name, body})
		}
	}
	return boxes
}

// fullBox reads the version and flags that most boxes begin with.
func fullBox(body []byte) (c *cursor, version, flags int) {
	c = &cursor{rest: body}
	return c, c.big(1), c.big(3)
}

// fieldSize returns the bytes in a field that a box's version or flags may double.
func fieldSize(wide bool) int {
	if wide {
		return 4
	}
	return 2
}
