package photo

import (
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// JPEG qualities. docs/images.md says how they were chosen.
const (
	// fullQuality is the highest, since other sizes are made from that image.
	fullQuality  = 85
	largeQuality = 80
	// smallQuality is for thumbnails and for the sizes below the full one.
	smallQuality = 70
)

type encoder struct {
	contentType string
	write       func(io.Writer, image.Image) error
	withProfile func(file, icc []byte) []byte
}

var asPNG = encoder{"image/png", png.Encode, format.PNGWithProfile}

func asJPEG(quality int) encoder {
	write := func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: quality}) }
	return encoder{"image/jpeg", write, format.JPEGWithProfile}
}

var errOverLimit = errors.New("the encoded image is over its limit")

// encode writes a picture in at most so many bytes: as PNG if it is transparent,
// or lossless and small enough, and otherwise as JPEG. What still does not fit
// is scaled down until it does.
func encode(pic picture, bytes, quality int, lossless bool) (blog.Encoded, error) {
	chosen := asJPEG(quality)
	if rgba, ok := pic.pixels.(*image.RGBA); ok && !rgba.Opaque() {
		chosen = asPNG
	} else if lossless {
		if encoded, err := asPNG.encode(pic, bytes); err == nil {
			return encoded, nil
		}
	}
	for smaller := pic; ; {
		encoded, err := chosen.encode(smaller, bytes)
		pixels := area(smaller.pixels.Bounds().Size())
		if !errors.Is(err, errOverLimit) || pixels == 1 {
			return encoded, err
		}
		smaller.pixels = shrink(pic.pixels, pixels*2/3)
	}
}

// encodeToFill writes a picture in at most so many bytes, scaled down little
// more than it must be. It is for limits that an ordinary photo passes.
func encodeToFill(pic picture, bytes int) (blog.Encoded, error) {
	if len(pic.profile) > bytes/4 {
		pic = toSRGB(pic)
	}
	for smaller := pic; ; {
		encoded, err := encode(smaller, fullLimit.bytes, fullQuality, false)
		if err != nil {
			return encoded, err
		}
		if len(encoded.Data) <= bytes {
			return encoded, nil
		}
		// A smaller picture takes more bytes a pixel, hence the margin.
		share := 0.9 * float64(bytes) / float64(len(encoded.Data))
		smaller.pixels = shrink(pic.pixels, max(1, int(share*float64(encoded.Width*encoded.Height))))
	}
}

func (e encoder) encode(pic picture, limit int) (blog.Encoded, error) {
	out := limitedBuffer{limit: limit}
	if err := e.write(&out, pic.pixels); err != nil {
		return blog.Encoded{}, err
	}
	data := e.withProfile(out.data, pic.profile)
	if len(data) > limit {
		return blog.Encoded{}, errOverLimit
	}
	size := pic.pixels.Bounds().Size()
	return blog.Encoded{ContentType: e.contentType, Width: size.X, Height: size.Y, Data: data}, nil
}

// limitedBuffer stops an encoder as soon as its output is known to be too long.
type limitedBuffer struct {
	data  []byte
	limit int
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		return 0, errOverLimit
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
