package format

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/isolate"
)

// maxHEICWorkers bounds the children that share one picture, since each must first be started.
const maxHEICWorkers = 4

var errNoHEIC = blog.Errorf(blog.UnsupportedFormat,
	"this server was built without the HEIC decoder; save the photo as JPEG")

func parseHEIC(data []byte) (*File, error) {
	if !isolate.HEICBuiltIn {
		return nil, errNoHEIC
	}
	img, err := readHEIFImage(data, "hvc1")
	if err != nil {
		return nil, err
	}
	grid, err := readTileGrid(img.primary)
	if err != nil {
		return nil, err
	}
	coding := img.heicCoding(grid.tiles[0].stream)

	img.MaxWorkers = min(len(grid.tiles), maxHEICWorkers)
	img.WorkerBytes = wasmBytes(grid.longestTile) + grid.largestTile*32
	img.DecodeBytes = img.WorkerBytes + area(img.stored.Size())*3
	img.decode = func(ctx context.Context, workers int) (image.Image, error) {
		ctx, cancel := context.WithTimeout(ctx, isolatedTimeout)
		defer cancel()
		decoded, err := grid.decode(ctx, img.stored, workers)
		if err != nil {
			return nil, err
		}
		if planar, ok := decoded.(*image.YCbCr); ok {
			coding.toJPEGCoding(planar)
		}
		return img.cropped(decoded)
	}
	return &img.File, nil
}

// heicCoding prefers what the container says to what the stream does.
func (h *heif) heicCoding(stream hevcStream) videoCoding {
	if codes := h.property("colr", "nclx"); codes.take(4) != nil {
		return videoCoding{matrix: codes.big(2), fullRange: codes.big(1)&0x80 != 0}
	}
	return stream.coding
}
