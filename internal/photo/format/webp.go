package format

import (
	"context"
	"errors"
	"image"
	"io"
	"slices"

	"golang.org/x/image/webp"

	"github.com/img2web/img2web/internal/photo/profile"
)

// The flags of the extended header.
const (
	webpAnimation = 0x02
	webpAlpha     = 0x10
	webpProfile   = 0x20
)

// webpFrameHeaderSize is a frame's place, size, duration and blending, which its chunks follow.
const webpFrameHeaderSize = 16

func parseWebP(data []byte) (*File, error) {
	chunks, err := splitWebP(data)
	if err != nil {
		return nil, err
	}
	file := &File{ContentType: "image/webp"}
	blocks := metadataBlocks{exif: findChunk(chunks, "EXIF"), xmp: findChunk(chunks, "XMP ")}
	file.Orientation, file.metadata = exifOrientation(blocks.exif), blocks.found

	var kept pieces
	flags := 0
	extended := len(chunks) > 0 && chunks[0].name == "VP8X"
	if extended {
		c := cursor{rest: chunks[0].body}
		flags = c.little(4) & (webpAnimation | webpAlpha)
		if file.Size = readWebPSize(&c); c.err != nil {
			return nil, c.err
		}
		if file.Profile = profile.Clean(findChunk(chunks, "ICCP")); file.Profile != nil {
			flags |= webpProfile
			kept = riffPieces("ICCP", file.Profile)
		}
		kept = append(webpHeader(flags, file.Size), kept...)
	} else {
		chunks = chunks[:min(1, len(chunks))]
	}

	read := readWebPStill
	if flags&webpAnimation != 0 {
		read = readWebPAnimation
	}
	pictures, frames, err := read(chunks)
	if err != nil {
		return nil, err
	}
	if !extended {
		file.Size = frames[0].bounds.Size()
	}
	stripped := joinWebP(append(kept, pictures...))
	file.StrippedBytes = stripped.Len()
	file.strip = func(ctx context.Context) (pieces, error) { return blankWebP(ctx, stripped.Bytes()) }
	file.Animated = len(frames) > 1
	file.Lossless = findChunk(chunks, "VP8L") != nil
	file.DecodeBytes = area(file.Size) * 12 // Colour, alpha decoded as a whole image, and the copy in RGBA.
	if err := checkSize(file.Size, maxPixels); err != nil {
		return nil, err
	}
	file.decode = func(context.Context, int) (image.Image, error) {
		return frames[0].decode(file.Size, decodeWebP)
	}
	return file, checkFrames(file.Size, frames)
}

// readWebPStill returns the chunks that make up one picture, and its one frame.
func readWebPStill(chunks []chunk) (pieces, []frame, error) {
	i := slices.IndexFunc(chunks, func(c chunk) bool { return c.name == "VP8 " || c.name == "VP8L" })
	if i < 0 {
		return nil, nil, errNoPixels
	}
	kept := riffPieces(chunks[i].name, chunks[i].body)
	still := joinWebP(kept)
	config, err := webp.DecodeConfig(still.reader())
	if err != nil {
		return nil, nil, err
	}
	size := image.Pt(config.Width, config.Height)
	if alpha := findChunk(chunks[:i], "ALPH"); alpha != nil && chunks[i].name == "VP8 " {
		kept = append(riffPieces("ALPH", alpha), kept...)
		still = joinWebP(append(webpHeader(webpAlpha, size), kept...))
	}
	return kept, []frame{{rectAt(0, 0, size), still}}, nil
}

func readWebPAnimation(chunks []chunk) (pieces, []frame, error) {
	const playbackSize, mostInFrame = 6, 16
	playback := findChunk(chunks, "ANIM")
	if len(playback) < playbackSize {
		return nil, nil, errors.New("malformed animation header")
	}
	kept := riffPieces("ANIM", playback[:playbackSize])
	var frames []frame
	for _, each := range chunks {
		if each.name != "ANMF" {
			continue
		}
		c := cursor{rest: each.body}
		bounds := rectAt(2*c.little(3), 2*c.little(3), readWebPSize(&c))
		c.take(4) // Duration and blending.
		inner, err := splitRIFF(c.rest, mostInFrame)
		if err != nil {
			return nil, nil, err
		}
		picture, only, err := readWebPStill(inner)
		if err != nil {
			return nil, nil, err
		}
		if only[0].bounds.Size() != bounds.Size() {
			return nil, nil, errors.New("a frame is not the size that it declares")
		}
		kept = append(kept, riffPieces("ANMF", append(pieces{c.since(each.body)}, picture...)...)...)
		frames = append(frames, frame{bounds, only[0].still})
	}
	return kept, frames, nil
}

func readWebPSize(c *cursor) image.Point { return image.Pt(c.little(3)+1, c.little(3)+1) }

func webpHeader(flags int, size image.Point) pieces {
	body := []byte{byte(flags), 0, 0, 0}
	for _, n := range []int{size.X - 1, size.Y - 1} {
		body = append(body, byte(n), byte(n>>8), byte(n>>16))
	}
	return riffPieces("VP8X", body)
}

func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		defaultCoding.toJPEGCoding(lossy)
	case *image.NYCbCrA:
		defaultCoding.toJPEGCoding(&lossy.YCbCr)
	}
	return img, err
}
