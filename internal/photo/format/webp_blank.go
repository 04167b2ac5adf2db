package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"slices"

	"golang.org/x/image/vp8"
	"golang.org/x/image/vp8l"
)

// blankWebP decodes every frame of a file that parseWebP has put together, and
// overwrites with zeros what was not read. Encoders pad with zeros, so their files
// stay as they are, and no length changes under a decoder that reads further ahead.
func blankWebP(ctx context.Context, file []byte) (pieces, error) {
	chunks, err := splitWebP(file)
	if err != nil {
		return nil, err
	}
	return pieces{file}, blankChunks(ctx, chunks)
}

func blankChunks(ctx context.Context, chunks []chunk) (err error) {
	for _, c := range chunks {
		switch c.name {
		case "ANMF":
			inner, _ := splitRIFF(c.body[webpFrameHeaderSize:], maxParts) // It has been split before.
			err = blankChunks(ctx, inner)
		case "VP8 ":
			err = blankLossy(c.body, findChunk(chunks, "ALPH"))
		case "VP8L":
			err = blankLossless(nil, c.body)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func blankAlpha(coded []byte, size image.Point) error {
	const methodBits, uncompressed, lossless, losslessSignature = 3, 0, 1, 0x2f
	alpha := cursor{rest: coded}
	switch alpha.big(1) & methodBits {
	case uncompressed:
		alpha.take(size.X * size.Y)
		clear(alpha.rest)
		return alpha.err
	case lossless: // The picture has no header.
		sides := uint32(size.X-1) | uint32(size.Y-1)<<14
		return blankLossless(binary.LittleEndian.AppendUint32([]byte{losslessSignature}, sides), alpha.rest)
	}
	return errors.New("unknown compression of alpha")
}

func blankLossless(header, coded []byte) error {
	source := bytes.NewReader(slices.Concat(header, coded)) // The decoder takes a byte at a time from this type.
	if _, err := vp8l.Decode(source); err != nil {
		return err
	}
	clear(coded[len(coded)-source.Len():])
	return nil
}

// blankLossy blanks only the alpha, since the decoder does not say how much of a partition it read.
func blankLossy(coded, alpha []byte) error {
	d := vp8.NewDecoder()
	d.Init(bytes.NewReader(coded), len(coded))
	if _, err := d.DecodeFrameHeader(); err != nil {
		return err
	}
	img, err := d.DecodeFrame()
	if err != nil {
		return err
	}
	if alpha == nil {
		return nil
	}
	return blankAlpha(alpha, img.Rect.Size())
}
