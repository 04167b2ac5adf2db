package photo

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// minShareBytes is the least that is worth giving a still and its thumbnail.
const minShareBytes = 128 << 10

var errPostTooLarge = blog.Errorf(blog.TooLarge,
	"the images come to more than the %d MiB that one post can hold, and animations are not scaled; post them apart",
	blog.MaxPostBytes>>20)

// ProcessPost makes the photos of one post, which together take at most
// blog.MaxPostBytes. They are what Process makes if those fit. Otherwise the
// largest stills are scaled down to an equal share of what the rest leave.
// When there are several uploads, a refusal says which one it is about.
func (p *Processor) ProcessPost(ctx context.Context, uploads [][]byte) ([]blog.Photo, error) {
	photos := make([]blog.Photo, len(uploads))
	stillBytes := map[int]int{}
	room := blog.MaxPostBytes
	for i, upload := range uploads {
		err := p.withPixels(ctx, upload, func(file *format.File, decoded image.Image) (err error) {
			if photos[i], err = makePhoto(ctx, file, decoded); file.Animated {
				room -= bytesOf(photos[i])
			} else {
				stillBytes[i] = bytesOf(photos[i])
			}
			return err
		})
		if refusal, ok := errors.AsType[*blog.Error](err); ok && len(uploads) > 1 {
			err = &blog.Error{Code: refusal.Code, Message: fmt.Sprintf("image %d: %s", i+1, refusal.Message), Cause: refusal.Cause}
		}
		if err != nil {
			return nil, err
		}
		if room < 0 {
			return nil, errPostTooLarge
		}
	}

	share := fairShare(room, slices.Sorted(maps.Values(stillBytes)))
	if share < minShareBytes {
		return nil, errPostTooLarge
	}
	for i, bytes := range stillBytes {
		if bytes <= share {
			continue
		}
		if err := p.scaleToShare(ctx, &photos[i], share); err != nil {
			return nil, err
		}
	}
	return photos, nil
}

// fairShare returns the highest cap that brings sizes, which ascend, within room.
func fairShare(room int, sizes []int) int {
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return blog.MaxPostBytes
}

// scaleToShare starts from the served image, which decodes in a fraction of the upload's time.
func (p *Processor) scaleToShare(ctx context.Context, photo *blog.Photo, share int) error {
	return p.withPixels(ctx, photo.Full.Data, func(file *format.File, decoded image.Image) (err error) {
		pic := prepare(file, decoded, fullLimit.pixels)
		if len(photo.Thumbnail.Data) > share/4 {
			thumbnail := picture{shrink(pic.pixels, thumbnailLimit.pixels), pic.profile}
			if photo.Thumbnail, err = encodeToFill(thumbnail, share/4); err != nil {
				return err
			}
		}
		if room := share - len(photo.Thumbnail.Data); len(photo.Full.Data) > room {
			photo.Full, err = encodeToFill(pic, room)
		}
		return err
	})
}
