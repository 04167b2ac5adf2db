package format

import (
	"cmp"
	"context"
	"errors"
	"image"
	"sync"

	"github.com/img2web/img2web/internal/blog"
)

// tileGrid is a HEIC image as the pictures that it was coded in. A phone makes
// dozens, and an image without a grid is its own one tile.
type tileGrid struct {
	size   image.Point
	coding videoCoding
	tiles  []tile
	// largestTile is in pixels, by the coded data, and longestTile in bytes.
	largestTile int64
	longestTile int
}

func readTileGrid(whole *item) (*tileGrid, error) {
	// Tiles may share their bytes, so the file's size bounds neither of these.
	const maxTiles, maxBytes = 4096, blog.MaxUploadBytes
	items, columns, rows := []*item{whole}, 1, 1
	if whole.kind == "grid" {
		c := cursor{rest: whole.data}
		c.take(2) // The version and flags.
		items, rows, columns = whole.tiles, c.big(1)+1, c.big(1)+1
	}
	if len(items) != rows*columns {
		return nil, errors.New("tiles are missing")
	}
	g, step := &tileGrid{size: whole.declaredSize()}, items[0].declaredSize()
	if err := checkSize(g.size, maxReducedPixels); err != nil {
		return nil, err
	}
	if step.X*columns < g.size.X || step.Y*rows < g.size.Y {
		return nil, errors.New("the tiles do not cover the image")
	}

	var pixels int64
	var bytes int
	for i, it := range items {
		length := len(it.hevcConfig()) + it.extents.Len()
		switch bytes += length; {
		case it.kind != "hvc1":
			return nil, unsupportedError("nested tiles or a rare codec")
		case bytes > maxBytes || i == maxTiles || pixels > maxReducedPixels+maxWholePixels:
			return nil, unsupportedError("too many tiles")
		}
		stream := readHEVC(it.hevcUnits())
		if err := cmp.Or(checkSize(stream.coded, maxCodedPixels), checkSize(stream.visible, maxCodedPixels)); err != nil {
			return nil, err
		}
		pixels += area(stream.coded)
		g.largestTile, g.longestTile = max(g.largestTile, area(stream.coded)), max(g.longestTile, length)
		bounds := rectAt(i%columns*step.X, i/columns*step.Y, step).Intersect(image.Rectangle{Max: g.size})
		g.tiles = append(g.tiles, tile{it, bounds, stream})
	}
	g.coding = whole.coding(g.tiles[0].stream.coding)
	return g, nil
}

// workerBytes is what a child holds to decode any of the tiles.
func (g *tileGrid) workerBytes() int64 { return wasmBytes(g.longestTile) + g.largestTile*32 }

// decode has so many tiles decoded at once, and lays them on a canvas that is so many halvings smaller.
func (g *tileGrid) decode(ctx context.Context, halvings, workers int) (whole image.Image, err error) {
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
				decoded, err := t.decode(ctx)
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
		// This stays in the caller's goroutine, which recovers from a panic.
		finished, err := r.tile.finish(r.decoded, g.coding)
		if err != nil {
			return nil, err
		}
		if whole == nil {
			whole = blankLike(finished, halved(g.size, halvings))
		}
		if err := paste(whole, finished, r.tile.bounds, halvings); err != nil {
			return nil, err
		}
	}
	return whole, nil
}
