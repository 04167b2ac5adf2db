package format

import (
	"cmp"
	"errors"
)

// item is an image, a tile or a block of metadata in a HEIF file.
type item struct {
	kind string
	// data is the first of the extents, which holds the headers that are read here.
	extents    pieces
	data       []byte
	properties []chunk
	tiles      []*item
	// auxiliaries are its alpha, depth and gain maps.
	auxiliaries []*item
	// premultiplied says that its colours have been multiplied by its alpha.
	premultiplied bool
	// describes are the images that a block of metadata is about.
	describes []*item
}

// heif is the table of contents of a HEIC or AVIF file.
type heif struct {
	items   []*item
	byID    map[int]*item
	primary *item
}

func readHEIF(data []byte) (*heif, error) {
	boxes := splitBoxes(data)
	c, _, _ := fullBox(findChunk(boxes, "meta"))
	meta := splitBoxes(c.rest)
	h := &heif{byID: map[int]*item{}}
	h.readKinds(findChunk(meta, "iinf"))
	h.readReferences(findChunk(meta, "iref"))
	c, version, _ := fullBox(findChunk(meta, "pitm"))
	if h.primary = h.byID[c.big(fieldSize(version > 0))]; h.primary == nil {
		if findChunk(boxes, "moov") != nil {
			return nil, unsupportedError("a sequence without a cover image")
		}
		return nil, errNoPixels
	}
	return h, cmp.Or(
		h.readLocations(findChunk(meta, "iloc"), data, findChunk(meta, "idat")),
		h.readProperties(splitBoxes(findChunk(meta, "iprp"))))
}

// item returns the item of that number, or a blank one for a number that the file does not list.
func (h *heif) item(id int) *item { return cmp.Or(h.byID[id], &item{}) }

func (h *heif) readKinds(iinf []byte) {
	c, version, _ := fullBox(iinf)
	c.take(fieldSize(version > 0)) // The count.
	for _, entry := range splitBoxes(c.rest) {
		c, version, _ := fullBox(entry.body)
		id := c.big(fieldSize(version > 2))
		c.take(2) // Protection.
		it := &item{kind: string(c.take(4))}
		h.items, h.byID[id] = append(h.items, it), it
	}
}

func (h *heif) readReferences(iref []byte) {
	c, version, _ := fullBox(iref)
	size, total := fieldSize(version > 0), 0
	for _, reference := range splitBoxes(c.rest) {
		c := cursor{rest: reference.body}
		from := h.item(c.big(size))
		c.take(2) // The count.
		for ; c.more() && total < maxParts; total++ {
			switch to := h.item(c.big(size)); reference.name {
			case "dimg":
				from.tiles = append(from.tiles, to)
			case "cdsc":
				from.describes = append(from.describes, to)
			case "prem":
				from.premultiplied = true
			case "auxl":
				to.auxiliaries = append(to.auxiliaries, from)
			}
		}
	}
}

// readLocations fails if any item lies past the end of the file, where a
// decoder would return a blank picture and no error.
func (h *heif) readLocations(iloc, file, idat []byte) error {
	c, version, _ := fullBox(iloc)
	sizes := c.big(2)
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&15, sizes>>4&15, sizes&15
	if version == 0 {
		indexSize = 0
	}
	parts := 0
	for left := c.big(fieldSize(version > 1)); left > 0 && c.err == nil; left-- {
		it, source := h.item(c.big(fieldSize(version > 1))), file
		if version > 0 && c.big(2)&15 == 1 {
			source = idat
		}
		c.take(2) // The data reference.
		base, extents := c.big(baseSize), c.big(2)
		if parts += 1 + extents; parts > maxParts {
			return errTooManyParts
		}
		for i := range extents {
			c.take(indexSize)
			offset, length := base+c.big(offsetSize), c.big(lengthSize)
			extent := section(source, int64(offset), int64(cmp.Or(length, len(source)-offset)))
			if extent == nil {
				return errTruncated
			}
			if it.extents = append(it.extents, extent); i == 0 {
				it.data = extent
			}
		}
	}
	return c.err
}

func (h *heif) readProperties(iprp []chunk) error {
	properties := splitBoxes(findChunk(iprp, "ipco"))
	c, version, flags := fullBox(findChunk(iprp, "ipma"))
	linkSize, parts := 1+flags&1, 0
	for left := c.big(4); left > 0 && c.err == nil; left-- {
		it, links := h.item(c.big(fieldSize(version > 0))), c.big(1)
		if parts += 1 + links; parts > maxParts {
			return errTooManyParts
		}
		for range links {
			index := c.big(linkSize) &^ (1 << (8*linkSize - 1)) // The top bit says "essential".
			if index > len(properties) {
				return errors.New("link to an unknown property")
			}
			if index > 0 {
				it.properties = append(it.properties, properties[index-1])
			}
		}
	}
	return c.err
}
