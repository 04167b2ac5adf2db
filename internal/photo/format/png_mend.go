package format

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"
)

// mendPNG returns chunks whose coded data ends with the last row of each
// picture. Browsers ignore what follows it, and image/png mostly refuses it.
func mendPNG(ctx context.Context, chunks []chunk) ([]chunk, error) {
	header := chunks[0].body
	var mended []chunk
	var frameSize image.Point
	for len(chunks) > 0 {
		name, count := chunks[0].name, 1
		for count < len(chunks) && chunks[count].name == name {
			count++
		}
		run := chunks[:count]
		chunks = chunks[count:]

		var err error
		switch name {
		case "fcTL":
			frameSize = readPNGSize(run[count-1].body[pngSequenceSize:])
		case "IDAT":
			if findChunk(mended, name) != nil {
				return nil, errors.New("pixels out of order")
			}
			run, err = mendPixelChunks(run, 0, pngRawBytes(header, readPNGSize(header)))
		case "fdAT":
			run, err = mendPixelChunks(run, pngSequenceSize, pngRawBytes(header, frameSize))
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		mended = append(mended, run...)
	}
	renumberFrames(mended)
	return mended, nil
}

// mendPixelChunks takes chunks that hold one zlib stream, each after a prefix of so many bytes.
func mendPixelChunks(run []chunk, prefix int, rawBytes int64) ([]chunk, error) {
	var parts pieces
	for _, c := range run {
		parts = append(parts, c.body[prefix:])
	}
	stream := parts.Bytes()
	source := bytes.NewReader(stream)
	inflater, err := zlib.NewReader(source)
	if err == nil {
		_, err = io.CopyN(io.Discard, inflater, rawBytes)
	}
	if err != nil {
		return nil, err
	}

	body := bytes.NewBuffer(make([]byte, prefix))
	switch _, err := io.CopyN(io.Discard, inflater, 1); {
	case errors.Is(err, zlib.ErrChecksum):
		return nil, err
	case errors.Is(err, io.EOF) && source.Len() == 0:
		return run, nil
	case errors.Is(err, io.EOF):
		body.Write(stream[:len(stream)-source.Len()])
	default:
		// None of these can fail: the stream has been read this far, and the output is in memory.
		inflater, _ = zlib.NewReader(bytes.NewReader(stream))
		deflater, _ := zlib.NewWriterLevel(body, zlib.BestSpeed)
		_, _ = io.CopyN(deflater, inflater, rawBytes)
		_ = deflater.Close()
	}
	return []chunk{{run[0].name, body.Bytes()}}, nil
}

// renumberFrames closes the gaps that merged chunks leave in an animation's sequence.
func renumberFrames(chunks []chunk) {
	var next uint32
	for i, c := range chunks {
		if c.name != "fcTL" && c.name != "fdAT" {
			continue
		}
		if number := binary.BigEndian.AppendUint32(nil, next); !bytes.HasPrefix(c.body, number) {
			chunks[i].body = slices.Concat(number, c.body[pngSequenceSize:])
		}
		next++
	}
}

var (
	pngChannels = map[byte]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
	// adam7 is the first pixel of each pass of an interlaced picture, and the distance to the next.
	adam7 = []pngPass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
)

type pngPass struct{ x, y, across, down int }

// pngRawBytes returns what the rows of a picture take once inflated, each with its filter byte.
func pngRawBytes(header []byte, size image.Point) (total int64) {
	pixelBits := int(header[pngDepthAt]) * pngChannels[header[pngColourAt]]
	passes := []pngPass{{0, 0, 1, 1}}
	if header[pngInterlaceAt] != 0 {
		passes = adam7
	}
	for _, pass := range passes {
		if width := ceilDiv(size.X-pass.x, pass.across); width > 0 {
			total += int64(ceilDiv(size.Y-pass.y, pass.down)) * int64(1+ceilDiv(width*pixelBits, 8))
		}
	}
	return total
}
