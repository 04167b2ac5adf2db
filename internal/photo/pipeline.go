package photo

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// bounds is the most that a served image may hold. Pixels are bounded by
// area, so that panoramas and tall screenshots stay legible.
type bounds struct{ pixels, bytes int }

// A still and its thumbnail share what is left to each image of a full post.
const stillBytes = blog.MaxPostBytes / blog.MaxImages

var (
	fullBounds      = bounds{pixels: 2048 * 1536, bytes: stillBytes * 3 / 4}
	thumbnailBounds = bounds{pixels: 640 * 480, bytes: stillBytes / 4}
)

var errLongAnimation = blog.Errorf(blog.TooLarge,
	"the animation and its thumbnail are over the limit of %d MiB; shorten it or scale it down", blog.MaxPostBytes>>20)

// picture is decoded pixels with the ICC profile, if any, that gives them their colour.
type picture struct {
	pixels  image.Image
	profile []byte
}

// develop runs the steps of the pipeline. Even a file that is kept is decoded,
// which proves it whole.
func develop(ctx context.Context, file *format.File) (blog.Photo, error) {
	decoded, err := file.Decode(ctx)
	if err != nil {
		return blog.Photo{}, err
	}
	full, kept := keep(file)
	largest := fullBounds
	if kept {
		largest = thumbnailBounds
	}

	pic := picture{normalize(decoded), file.Profile}
	pic.pixels = shrink(pic.pixels, largest.pixels)
	pic.pixels = orient(pic.pixels, file.Orientation)
	pic = forScreens(pic)

	if !kept {
		if full, err = encode(pic, fullBounds, file.Lossless); err != nil {
			return blog.Photo{}, err
		}
	}
	pic.pixels = shrink(pic.pixels, thumbnailBounds.pixels)
	thumbnail := full
	if file.Animated || !thumbnailBounds.hold(image.Pt(full.Width, full.Height), len(full.Data)) {
		if thumbnail, err = encode(pic, thumbnailBounds, false); err != nil {
			return blog.Photo{}, err
		}
	}
	if len(full.Data)+len(thumbnail.Data) > blog.MaxPostBytes {
		return blog.Photo{}, errLongAnimation
	}

	hash, err := blurHash(pic)
	if err != nil {
		return blog.Photo{}, err
	}
	return blog.Photo{Full: full, Thumbnail: thumbnail, BlurHash: hash, TakenAt: file.TakenAt}, nil
}

func (b bounds) hold(size image.Point, bytes int) bool {
	return area(size) <= b.pixels && bytes <= b.bytes
}

func area(size image.Point) int { return size.X * size.Y }
