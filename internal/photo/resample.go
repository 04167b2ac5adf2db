package photo

// resample fills dst from src, two rows at a time: first down the columns,
// which reads memory in order, then along the rows that result.
func resample(dst, src plane, across, down []taps) {
	sums := make([]pair, src.size.X*src.channels)
	var weights []pair
	for y := 0; y < len(down); y += 2 {
		next := min(y+1, len(down)-1)
		weights = pairWeights(weights[:0], down[y], down[next])
		blendRows(sums, src, down[y].first, weights)
		if src.channels == 1 {
			blendSamples(dst.row(y), dst.row(next), sums, across)
		} else {
			blendPixels(dst.row(y), dst.row(next), sums, across)
		}
	}
}

// pair is a number for each of two rows, so that one multiplication or addition serves both.
type pair int64

func pairOf(upper, lower int32) pair { return pair(upper) + pair(lower)<<32 }

func (p pair) split() (upper, lower int32) { return int32(p), int32((p - pair(int32(p))) >> 32) }

// pairWeights appends the weights of both rows for each input, from the upper one's first.
func pairWeights(weights []pair, upper, lower taps) []pair {
	offset := lower.first - upper.first
	weights = append(weights, make([]pair, max(len(upper.weights), offset+len(lower.weights)))...)
	for i, weight := range upper.weights {
		weights[i] = pairOf(weight, 0)
	}
	for i, weight := range lower.weights {
		weights[offset+i] += pairOf(0, weight)
	}
	return weights
}

// Between the passes a sample keeps extraBits of its fraction, which is all
// that the second pass has room for in 32 bits.
const extraBits = 7

func blendRows(sums []pair, src plane, y int, w []pair) {
	clear(sums)
	// Four rows at once spare three quarters of the loads and stores of sums.
	for ; len(w) >= 4; y, w = y+4, w[4:] {
		addRows(sums, src.row(y), src.row(y+1), src.row(y+2), src.row(y+3), [4]pair(w))
	}
	for i, weight := range w {
		for x, v := range src.row(y + i)[:len(sums)] {
			sums[x] += weight * pair(v)
		}
	}
	for x, sum := range sums {
		upper, lower := sum.split()
		sums[x] = pairOf(upper>>(weightBits-extraBits), lower>>(weightBits-extraBits))
	}
}

func addRows(sums []pair, a, b, c, d []byte, w [4]pair) {
	a, b, c, d = a[:len(sums)], b[:len(sums)], c[:len(sums)], d[:len(sums)]
	for x := range sums {
		sums[x] += w[0]*pair(a[x]) + w[1]*pair(b[x]) + w[2]*pair(c[x]) + w[3]*pair(d[x])
	}
}

func blendSamples(upper, lower []byte, sums []pair, across []taps) {
	for x, t := range across {
		in := sums[t.first:][:len(t.weights)]
		var sum pair
		for i, weight := range t.weights {
			sum += pair(weight) * in[i]
		}
		upper[x], lower[x] = toSamples(sum)
	}
}

func blendPixels(upper, lower []byte, sums []pair, across []taps) {
	for x, t := range across {
		var a, b, c, d pair
		for i, weight := range t.weights {
			in, w := (*[4]pair)(sums[4*(t.first+i):]), pair(weight)
			a, b, c, d = a+w*in[0], b+w*in[1], c+w*in[2], d+w*in[3]
		}
		for channel, sum := range [4]pair{a, b, c, d} {
			upper[4*x+channel], lower[4*x+channel] = toSamples(sum)
		}
	}
}

func toSamples(sum pair) (byte, byte) {
	const shift = weightBits + extraBits
	upper, lower := (sum + pairOf(1<<(shift-1), 1<<(shift-1))).split()
	return byte(min(max(upper>>shift, 0), 255)), byte(min(max(lower>>shift, 0), 255))
}
