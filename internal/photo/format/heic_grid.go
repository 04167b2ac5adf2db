package format

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"sync"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/isolate"
)

// tileGrid is a HEIC image as the pictures that it was coded in. A phone makes
// dozens, and an image without a grid is its own one tile.
type tileGrid struct {
	tiles []tile
	// largestTile is in pixels, by the coded data, and longestTile in bytes.
	largestTile int64
	longestTile int
}

type tile struct {
	*item
	bounds image.Rectangle
	stream hevcStream
}

func (it *item) hevcConfig() []byte { return findChunk(it.properties, "hvcC") }

func (it *item) hevcUnits() [][]byte {
	if len(it.extents) == 1 {
		return splitHEVC(it.hevcConfig(), it.data)
	}
	return splitHEVC(it.hevcConfig(), it.extents.Bytes())
}

func readTileGrid(primary *item) (*tileGrid, error) {
	// Tiles may share their bytes, so the file's size bounds neither of these.
	const maxTiles, maxBytes = 4096, blog.MaxUploadBytes
	items, columns, rows := []*item{primary}, 1, 1
	if primary.kind == "grid" {
		c := cursor{rest: primary.data}
		c.take(2) // The version and flags.
		items, rows, columns = primary.tiles, c.big(1)+1, c.big(1)+1
	}
	if len(items) != rows*columns {
		return nil, errors.New("tiles are missing")
	}
	g, step := &tileGrid{}, items[0].declaredSize()
	if whole := primary.declaredSize(); step.X*columns < whole.X || step.Y*rows < whole.Y {
		return nil, errors.New("the tiles do not cover the image")
	}

	var pixels int64
	var bytes int
	for i, it := range items {
		length := len(it.hevcConfig()) + it.extents.Len()
		switch bytes += length; {
		case it.kind != "hvc1":
			return nil, unsupportedError("nested tiles or a rare codec")
		case bytes > maxBytes || i == maxTiles || pixels > 2*maxHEIFPixels:
			return nil, unsupportedError("too many tiles")
		}
		stream := readHEVC(it.hevcUnits())
		if err := cmp.Or(checkSize(stream.coded, maxCodedPixels), checkSize(stream.visible, maxCodedPixels)); err != nil {
			return nil, err
		}
		pixels += area(stream.coded)
		g.largestTile, g.longestTile = max(g.largestTile, area(stream.coded)), max(g.longestTile, length)
		g.tiles = append(g.tiles, tile{it, rectAt(i%columns*step.X, i/columns*step.Y, step), stream})
	}
	return g, nil
}

// decode has so many tiles decoded at once, and lays them on a canvas.
func (g *tileGrid) decode(ctx context.Context, canvas image.Rectangle, workers int) (whole image.Image, err error) {
	type result struct {
		tile    tile
		decoded image.Image
		err     error
	}
	tiles, results := make(chan tile, len(g.tiles)), make(chan result)
	for _, t := range g.tiles {
		tiles <- t
	}
	close(tiles)

	var running sync.WaitGroup
	defer running.Wait()
	abandoned := make(chan struct{})
	defer close(abandoned)
	for range workers {
		running.Go(func() {
			for t := range tiles {
				decoded, err := isolate.DecodeHEVC(ctx, isolate.HEVCImage{
					Size: t.stream.visible, Config: [hevcConfigSize]byte(t.hevcConfig()), Units: t.hevcUnits(),
				})
				select {
				case results <- result{t, decoded, err}:
				case <-abandoned:
					return
				}
			}
		})
	}

	for range g.tiles {
		r := <-results
		if r.err != nil {
			return nil, r.err
		}
		if whole == nil {
			whole = blankLike(r.decoded, canvas)
		}
		if err := paste(whole, r.tile.bounds, r.decoded); err != nil {
			return nil, err
		}
	}
	return whole, nil
}

func blankLike(tile image.Image, canvas image.Rectangle) image.Image {
	if planar, ok := tile.(*image.YCbCr); ok {
		return image.NewYCbCr(canvas, planar.SubsampleRatio)
	}
	return image.NewGray(canvas)
}

// paste copies the part of a tile that lies on the canvas.
func paste(canvas image.Image, at image.Rectangle, tile image.Image) error {
	at = at.Intersect(canvas.Bounds())
	size := at.Size()
	if !(image.Rectangle{Max: size}).In(tile.Bounds()) {
		return errors.New("a tile is smaller than it declares")
	}
	switch to := canvas.(type) {
	case *image.Gray:
		if from, ok := tile.(*image.Gray); ok {
			for y := range size.Y {
				copy(to.Pix[to.PixOffset(at.Min.X, at.Min.Y+y):], from.Pix[y*from.Stride:][:size.X])
			}
			return nil
		}
	case *image.YCbCr:
		if from, ok := tile.(*image.YCbCr); ok && from.SubsampleRatio == to.SubsampleRatio {
			if hasGaps(from, size) {
				return errors.New("the coded data is corrupt")
			}
			for y := range size.Y {
				copy(to.Y[to.YOffset(at.Min.X, at.Min.Y+y):], from.Y[from.YOffset(0, y):][:size.X])
				start, end, chroma := from.COffset(0, y), from.COffset(size.X-1, y)+1, to.COffset(at.Min.X, at.Min.Y+y)
				copy(to.Cb[chroma:], from.Cb[start:end])
				copy(to.Cr[chroma:], from.Cr[start:end])
			}
			return nil
		}
	}
	return unsupportedError("tiles of different colour formats")
}

// hasGaps reports whether the decoder gave up part-way, which it does without
// an error. The blocks that it never reached are all zero, and no colour is.
func hasGaps(tile *image.YCbCr, size image.Point) bool {
	const smallestBlock = 8
	for y := 0; y < size.Y; y += smallestBlock {
		for x := 0; x < size.X; x += smallestBlock {
			if tile.YCbCrAt(x, y) == (color.YCbCr{}) {
				return true
			}
		}
	}
	return false
}
