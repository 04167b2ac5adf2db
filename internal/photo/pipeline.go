package photo

import (
	"context"
	"image"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// sizeLimit is the most that a served image may hold. Pixels are bounded by
// area, so that panoramas and tall screenshots stay legible.
type sizeLimit struct{ pixels, bytes int }

// maxStillBytes holds a still and its thumbnail. Any four fit one write.
const maxStillBytes = blog.MaxPostBytes / 4

var (
	fullLimit      = sizeLimit{pixels: 2048 * 1536, bytes: maxStillBytes * 3 / 4}
	thumbnailLimit = sizeLimit{pixels: 640 * 480, bytes: maxStillBytes / 4}
)

var errLongAnimation = blog.Errorf(blog.TooLarge,
	"the animation and its thumbnail are over the limit of %d MiB; shorten it or scale it down", blog.MaxPostBytes>>20)

// picture is decoded pixels with the ICC profile, if any, that gives them their colour.
type picture struct {
	pixels  image.Image
	profile []byte
}

// fullSize is that of the served image, before it is turned.
func fullSize(file *format.File) image.Point { return sizeWithin(file.Size, fullLimit.pixels) }

// prepare returns a file's pixels scaled to a size, then upright and in colours for display.
func prepare(file *format.File, decoded image.Image, size image.Point) picture {
	return toDisplayColours(picture{scaleAndTurn(normalize(decoded), size, file.Orientation), file.Profile})
}

// makePhoto makes the image, its thumbnail and its BlurHash.
func makePhoto(ctx context.Context, file *format.File, decoded image.Image) (photo blog.Photo, err error) {
	var pic picture
	full, unchanged, err := passThrough(ctx, file)
	if err != nil {
		return blog.Photo{}, err
	}
	if unchanged {
		pic = prepare(file, decoded, sizeWithin(file.Size, thumbnailLimit.pixels))
	} else {
		pic = prepare(file, decoded, fullSize(file))
		if full, err = encode(pic, fullLimit.bytes, fullQuality, file.Lossless); err != nil {
			return blog.Photo{}, err
		}
	}

	pic.pixels = shrink(pic.pixels, thumbnailLimit.pixels)
	thumbnail := full
	if file.Animated || !thumbnailLimit.allows(image.Pt(full.Width, full.Height), len(full.Data)) {
		if thumbnail, err = encode(pic, thumbnailLimit.bytes, smallQuality, false); err != nil {
			return blog.Photo{}, err
		}
	}
	photo = blog.Photo{Full: full, Thumbnail: thumbnail}
	if bytesOf(photo) > blog.MaxPostBytes {
		return blog.Photo{}, errLongAnimation
	}
	photo.BlurHash, err = blurHash(pic)
	return photo, err
}

func (l sizeLimit) allows(size image.Point, bytes int) bool {
	return area(size) <= l.pixels && bytes <= l.bytes
}

func area(size image.Point) int { return size.X * size.Y }

func bytesOf(photo blog.Photo) int { return len(photo.Full.Data) + len(photo.Thumbnail.Data) }
