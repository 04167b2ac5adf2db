package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"reflect"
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

// blankLossy follows section 9 of RFC 6386: a header, the first partition, the
// lengths of the others but the last, and then those.
func blankLossy(coded, alpha []byte) error {
	const headerSize, lengthSize = 10, 3
	d := vp8.NewDecoder()
	d.Init(bytes.NewReader(coded), len(coded))
	if _, err := d.DecodeFrameHeader(); err != nil {
		return err
	}
	img, err := d.DecodeFrame()
	if err != nil {
		return err
	}
	// Only decoding finds where a partition ends, and the decoder keeps that in
	// private fields. Reading them spares a second decoder; tests fail if they change.
	state, c := reflect.ValueOf(d).Elem(), cursor{rest: coded[headerSize:]}
	blank := func(partition reflect.Value) {
		clear(c.take(partition.FieldByName("buf").Len())[partition.FieldByName("r").Int():])
	}
	blank(state.FieldByName("fp"))
	others := int(state.FieldByName("nOP").Int())
	c.take(lengthSize * (others - 1))
	for i := range others {
		blank(state.FieldByName("op").Index(i))
	}
	if alpha == nil {
		return nil
	}
	return blankAlpha(alpha, img.Rect.Size())
}
