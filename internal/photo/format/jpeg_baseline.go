package format

import (
	"encoding/binary"
	"image"
	"io"
	"slices"
)

var baselineRatios = map[image.Point]image.YCbCrSubsampleRatio{
	{1, 1}: image.YCbCrSubsampleRatio444,
	{2, 1}: image.YCbCrSubsampleRatio422,
	{1, 2}: image.YCbCrSubsampleRatio440,
	{2, 2}: image.YCbCrSubsampleRatio420,
}

// isBaseline reports whether a file is as cameras write them: YCbCr in one scan.
func isBaseline(segments []segment, l *jpegLayout) bool {
	if l.progressive || l.scans != 1 || len(l.components) != 3 {
		return false
	}
	const transformAt, untransformed = 11, 0
	rgb := l.components[0].id == 'R' || slices.ContainsFunc(segments, func(s segment) bool {
		return s.marker == app14 && s.body[transformAt] == untransformed
	})
	_, usual := baselineRatios[l.components[0].sampling]
	return usual && !rgb && area(l.components[1].sampling) == 1 && area(l.components[2].sampling) == 1
}

// maxJPEGHalvings makes one sample of a block.
const maxJPEGHalvings = 3

// decodeBaseline does the work of image/jpeg, for the files that isBaseline
// accepts, in under half its time. Decoding is most of what a photo costs.
func decodeBaseline(segments []segment, l *jpegLayout, halvings int) (image.Image, error) {
	r := newScanReader(l, segments...)
	var steps [3]block
	for i, c := range l.components {
		steps[i] = scaledForIDCT(r.steps(c))
	}

	luma, units, side := l.components[0].sampling, l.blocksAt(image.Pt(1, 1)), 8>>halvings
	img := image.NewYCbCr(image.Rect(0, 0, side*luma.X*units.X, side*luma.Y*units.Y), baselineRatios[luma])
	img.Rect.Max = halved(l.size, halvings)
	planes, strides := [3][]byte{img.Y, img.Cb, img.Cr}, [3]int{img.YStride, img.CStride, img.CStride}
	var coefficients block
	var whole [64]byte
	err := r.read(segments[len(segments)-1], func(part *scanPart, at image.Point) {
		i := part.component
		clear(coefficients[:])
		r.bits.readBlock(part, &steps[i], &coefficients)
		out := planes[i][side*(at.Y*strides[i]+at.X):]
		if halvings == 0 {
			idct(out, strides[i], &coefficients)
			return
		}
		idct(whole[:], 8, &coefficients)
		reduceBlock(out, strides[i], &whole, side)
	}, io.Discard)
	return img, err
}

// reduceBlock writes the samples of a block, which it spoils, averaged to so many a side.
func reduceBlock(out []byte, stride int, b *[64]byte, side int) {
	for half := 4; half >= side; half /= 2 {
		for y := range half {
			upper, lower := (*[8]byte)(b[16*y:]), (*[8]byte)(b[16*y+8:])
			for x := range half {
				sum := int(upper[2*x]) + int(upper[2*x+1]) + int(lower[2*x]) + int(lower[2*x+1])
				b[8*y+x] = byte((sum + 1 + x&1) / 4) // Halves round up and down in turn, so the picture is no brighter.
			}
		}
	}
	for y := range side {
		copy(out[y*stride:][:side], b[8*y:])
	}
}

// readBlock reads a sequential block, and multiplies its coefficients by steps, which are in zigzag order.
func (b *codedBits) readBlock(part *scanPart, steps, out *block) {
	_, size := b.symbol(part.dc)
	part.lastDC += signedValue(b.window(), size)
	out[0] = int64(part.lastDC) * steps[0]

	// This is symbol and window again, with the position in a register.
	data, at, table := b.data, b.at+size, part.ac
	for k := uint(1); k < 64; k++ {
		window := binary.BigEndian.Uint64(data[at/8:]) << (at % 8)
		entry := uint(table.quick[window>>(64-quickBits)])
		if entry == 0 {
			b.at = at
			entry = uint(b.longSymbol(table))
		}
		length, zeros, size := entry>>8&31, entry>>4&15, entry&15
		at += length + size
		if k += zeros; size == 0 && zeros != longRun || k > 63 {
			break
		}
		out[zigzag[k]%64] = int64(signedValue(window<<length, size)) * steps[k]
	}
	b.at = at
}

// signedValue reads size bits from the top of window. If the first is 0, the value is negative.
func signedValue(window uint64, size uint) int {
	size %= 64 // This spares each shift its check.
	negative := int(^int64(window) >> 63)
	return int(window>>1>>(63-size)) + negative&(1-1<<size)
}
