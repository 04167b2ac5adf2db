package photo

// resample fills dst from src, a row at a time: first down the columns, which
// reads memory in order, then along the one row that results.
func resample(dst, src plane, across, down []taps) {
	sums := make([]int32, src.size.X*src.channels)
	for y, rows := range down {
		blendRows(sums, src, rows)
		if src.channels == 1 {
			blendSamples(dst.row(y), sums, across)
		} else {
			blendPixels(dst.row(y), sums, across)
		}
	}
}

// Between the passes a sample keeps extraBits of its fraction, which is all
// that the second pass has room for in 32 bits.
const extraBits = 7

func blendRows(sums []int32, src plane, rows taps) {
	clear(sums)
	y, w := rows.first, rows.weights
	// Four rows at once spare three quarters of the loads and stores of sums.
	for ; len(w) >= 4; y, w = y+4, w[4:] {
		addRows(sums, src.row(y), src.row(y+1), src.row(y+2), src.row(y+3), [4]int32(w))
	}
	for i, weight := range w {
		for x, v := range src.row(y + i)[:len(sums)] {
			sums[x] += weight * int32(v)
		}
	}
	for x := range sums {
		sums[x] >>= weightBits - extraBits
	}
}

func addRows(sums []int32, a, b, c, d []byte, w [4]int32) {
	a, b, c, d = a[:len(sums)], b[:len(sums)], c[:len(sums)], d[:len(sums)]
	for x := range sums {
		sums[x] += w[0]*int32(a[x]) + w[1]*int32(b[x]) + w[2]*int32(c[x]) + w[3]*int32(d[x])
	}
}

func blendSamples(out []byte, sums []int32, across []taps) {
	for x, t := range across {
		in := sums[t.first:][:len(t.weights)]
		var sum int32
		for i, weight := range t.weights {
			sum += weight * in[i]
		}
		out[x] = toSample(sum)
	}
}

func blendPixels(out []byte, sums []int32, across []taps) {
	for x, t := range across {
		var a, b, c, d int32
		for i, weight := range t.weights {
			in := (*[4]int32)(sums[4*(t.first+i):])
			a, b, c, d = a+weight*in[0], b+weight*in[1], c+weight*in[2], d+weight*in[3]
		}
		*(*[4]byte)(out[4*x:]) = [4]byte{toSample(a), toSample(b), toSample(c), toSample(d)}
	}
}

func toSample(sum int32) byte {
	const shift = weightBits + extraBits
	return byte(min(max((sum+1<<(shift-1))>>shift, 0), 255))
}
