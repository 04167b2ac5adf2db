package format

import (
	"errors"
	"image"
	"image/jpeg"
	"math"
	"math/bits"
	"slices"
)

// decodeByPlanes decodes a subsampled JPEG that has restart markers in scans
// of luma alone, as progressive files do. There image/jpeg counts the restart
// interval in groups of blocks where the standard counts single blocks, and
// fails. It counts rightly in a grey image, so those scans are decoded as one.
func decodeByPlanes(segments []segment, layout *jpegLayout) (image.Image, error) {
	luma := layout.components[0]
	var colour, grey []segment
	sharedDC := false
	for _, s := range segments {
		switch {
		case s.marker != sos:
			colour, grey = append(colour, s), append(grey, s)
		case s.body[0] != 1 || s.body[1] != luma.id:
			colour = append(colour, s)
			sharedDC = sharedDC || s.body[0] > 1 && s.body[1] == luma.id
		case !sharedDC || s.body[3] != 0:
			grey = append(grey, s)
		}
	}

	decoded, err := jpeg.Decode(joinJPEG(colour).reader())
	if err != nil {
		return nil, err
	}
	img, ok := decoded.(*image.YCbCr)
	if !ok {
		return nil, unsupportedError("subsampled RGB with restart markers")
	}

	frame := slices.IndexFunc(grey, func(s segment) bool { return s.marker >= sof0 && s.marker <= sof2 })
	grey[frame].body = slices.Concat(grey[frame].body[:5], []byte{1, luma.id, 0x11, luma.quantTable})
	if sharedDC {
		step := int(newScanReader(layout, segments...).steps(luma)[0])
		if !layout.progressive || step == 0 {
			return nil, unsupportedError("a rare order of scans with restart markers")
		}
		grey = append(grey, dcScan(img, luma.id, step)...)
	}
	if decoded, err = jpeg.Decode(joinJPEG(grey).reader()); err != nil {
		return nil, err
	}
	plane, ok := decoded.(*image.Gray)
	if !ok {
		return nil, errors.New("the luma scans are not a grey image")
	}
	img.Y, img.YStride = plane.Pix, plane.Stride
	return img, nil
}

// dcScan codes the brightness of each luma block of img as a scan of its own.
// The file has it only interleaved with chroma, where a grey image cannot use it.
func dcScan(img *image.YCbCr, id byte, step int) []segment {
	// Twelve Huffman codes of four bits, each standing for its own value.
	table := slices.Concat([]byte{0, 0, 0, 0, 12}, make([]byte, 12), []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	var w bitWriter
	previous := 0
	for y := 0; y < img.Rect.Dy(); y += 8 {
		for x := 0; x < img.Rect.Dx(); x += 8 {
			dc := int(math.Round((float64(img.Y[img.YOffset(x, y)]) - 128) * 8 / float64(step)))
			delta := dc - previous
			previous = dc
			size := bits.Len(uint(max(delta, -delta)))
			if delta < 0 {
				delta--
			}
			w.write(size, 4)
			w.write(delta, size)
		}
	}
	w.write(-1, 7) // Ones fill the last byte.
	return []segment{
		{marker: dri, body: []byte{0, 0}},
		{marker: dht, body: table},
		{marker: sos, body: []byte{1, id, 0, 0, 0, 0}, coded: w.coded},
	}
}

// bitWriter writes coded data, in which a zero follows every 0xff.
type bitWriter struct {
	coded         []byte
	pending, held int
}

func (w *bitWriter) write(value, size int) {
	w.pending = w.pending<<size | value&(1<<size-1)
	for w.held += size; w.held >= 8; w.held -= 8 {
		b := byte(w.pending >> (w.held - 8))
		if w.coded = append(w.coded, b); b == 0xff {
			w.coded = append(w.coded, 0)
		}
	}
}
