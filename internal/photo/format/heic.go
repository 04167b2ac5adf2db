package format

import (
	"context"
	"image"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/isolate"
)

const (
	// maxHEICWorkers bounds the children that share one picture, since each must first be started.
	maxHEICWorkers = 4
	// maxHEICHalvings leaves a phone's tile 16 pixels wide.
	maxHEICHalvings = 5
)

var errNoHEIC = blog.Errorf(blog.UnsupportedFormat,
	"this server was built without the HEIC decoder; save the photo as JPEG")

type heicImage struct {
	*heifImage
	// alpha is nil for an opaque picture.
	colours, alpha *tileGrid
}

func parseHEIC(data []byte) (*File, error) {
	if !isolate.HEICBuiltIn {
		return nil, errNoHEIC
	}
	container, err := readHEIFImage(data, "hvc1", maxReducedPixels)
	if err != nil {
		return nil, err
	}
	img := &heicImage{heifImage: container}
	if img.colours, err = readTileGrid(img.primary); err != nil {
		return nil, err
	}
	if img.colours.coding.isHDR() {
		img.Profile = nil
	}
	img.MaxWorkers = min(len(img.colours.tiles), maxHEICWorkers)
	img.WorkerBytes, img.canvasBytes = img.colours.workerBytes(), area(img.colours.size)*3
	if alpha := img.primary.alpha(); alpha != nil {
		if img.alpha, err = readTileGrid(alpha); err != nil {
			return nil, err
		}
		// An encoder may repeat here what it says of the colours, and only the range applies.
		img.alpha.coding = videoCoding{fullRange: img.alpha.coding.fullRange, matrix: unspecifiedMatrix}
		img.WorkerBytes = max(img.WorkerBytes, img.alpha.workerBytes())
		img.canvasBytes += area(img.alpha.size)*3 + area(img.colours.size)*4 // Both are joined in RGBA.
	}
	img.DecodeBytes, img.maxHalvings, img.decode = img.WorkerBytes+img.canvasBytes, maxHEICHalvings, img.decodeTiles
	return &img.File, nil
}

func (img *heicImage) decodeTiles(ctx context.Context, workers int) (image.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, isolatedTimeout*time.Duration(1+area(img.colours.size)/maxWholePixels))
	defer cancel()
	decoded, err := img.colours.decode(ctx, img.halvings, workers)
	if err != nil {
		return nil, err
	}
	if img.alpha != nil {
		alpha, err := img.alpha.decode(ctx, img.halvings, workers)
		if err != nil {
			return nil, err
		}
		decoded = withAlpha(decoded, alpha, img.primary.premultiplied)
	}
	return img.cropped(decoded)
}
