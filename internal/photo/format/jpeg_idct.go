package format

import "math"

// block is the coefficients of 8×8 samples.
type block [64]int64

// zigzag is where in a block each coefficient of a scan belongs.
var zigzag = func() (order [64]uint8) {
	k := 0
	for diagonal := range 15 {
		for step := max(0, diagonal-7); step <= min(diagonal, 7); step++ {
			row, column := step, diagonal-step
			if diagonal%2 == 0 {
				row, column = column, row
			}
			order[k] = uint8(8*row + column)
			k++
		}
	}
	return order
}()

// fractionBits is the precision of the transform's fixed-point numbers.
const fractionBits = 16

// scaledForIDCT folds into a quantisation table the multiplications that idct8 leaves out.
func scaledForIDCT(steps block) block {
	scale := func(frequency uint8) float64 {
		if frequency == 0 {
			return 1
		}
		return math.Sqrt2 * math.Cos(float64(frequency)*math.Pi/16)
	}
	for k, at := range zigzag {
		steps[k] = int64(math.Round(float64(steps[k]) * scale(at/8) * scale(at%8) / 8 * (1 << fractionBits)))
	}
	return steps
}

// idct writes the samples of a block, which it spoils.
func idct(out []byte, stride int, b *block) {
	b[0] += 128<<fractionBits + 1<<(fractionBits-1) // The level shift and the rounding, for all 64 at once.
	for x := range 8 {
		if b[x+8]|b[x+16]|b[x+24]|b[x+32]|b[x+40]|b[x+48]|b[x+56] == 0 {
			flat := b[x]
			b[x+8], b[x+16], b[x+24], b[x+32], b[x+40], b[x+48], b[x+56] = flat, flat, flat, flat, flat, flat, flat
			continue
		}
		b[x], b[x+8], b[x+16], b[x+24], b[x+32], b[x+40], b[x+48], b[x+56] = idct8(
			b[x], b[x+8], b[x+16], b[x+24], b[x+32], b[x+40], b[x+48], b[x+56])
	}
	for y := range 8 {
		in, row := (*[8]int64)(b[8*y:]), (*[8]byte)(out[y*stride:])
		s0, s1, s2, s3, s4, s5, s6, s7 := idct8(in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7])
		if uint64(s0|s1|s2|s3|s4|s5|s6|s7) >= 256<<fractionBits {
			s0, s1, s2, s3, s4, s5, s6, s7 = clip(s0), clip(s1), clip(s2), clip(s3), clip(s4), clip(s5), clip(s6), clip(s7)
		}
		row[0], row[1], row[2], row[3] = toByte(s0), toByte(s1), toByte(s2), toByte(s3)
		row[4], row[5], row[6], row[7] = toByte(s4), toByte(s5), toByte(s6), toByte(s7)
	}
}

func clip(sample int64) int64 { return min(max(sample, 0), 255<<fractionBits) }

func toByte(sample int64) byte { return byte(sample >> fractionBits) }

// idct8 is the factorisation of Arai, Agui and Nakajima, which needs five multiplications.
func idct8(f0, f1, f2, f3, f4, f5, f6, f7 int64) (_, _, _, _, _, _, _, _ int64) {
	// With c(n) = cos(nπ/16), in fixed point: 2c(4), 2c(2), 2c(2) − 2c(6) and 2c(2) + 2c(6).
	const root2, twoC2, difference, sum = 92682, 121095, 70936, 171254

	p, q, r := f0+f4, f0-f4, f2+f6
	s := (f2-f6)*root2>>fractionBits - r
	even0, even1, even2, even3 := p+r, q+s, q-s, p-r

	a, b, c, d := f1+f7, f1-f7, f5+f3, f5-f3
	shared := (b + d) * twoC2
	odd0 := a + c
	odd1 := (shared-d*sum)>>fractionBits - odd0
	odd2 := (a-c)*root2>>fractionBits - odd1
	odd3 := (shared-b*difference)>>fractionBits - odd2

	return even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0
}
