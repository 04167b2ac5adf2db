package format

// bitReader reads the header of a video stream. Past the end it yields zeros.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) skip(n int) { r.at += n }

func (r *bitReader) flag() bool {
	at := r.at
	r.at++
	return at < 8*len(r.data) && r.data[at/8]&(0x80>>(at%8)) != 0
}

func (r *bitReader) number(bits int) int {
	value := 0
	for range bits {
		if value <<= 1; r.flag() {
			value |= 1
		}
	}
	return value
}

// golomb reads an Exp-Golomb number of up to 30 bits.
func (r *bitReader) golomb() int {
	zeros := 0
	for zeros < 30 && !r.flag() {
		zeros++
	}
	return 1<<zeros - 1 + r.number(zeros)
}

func (r *bitReader) skipGolombs(n int) {
	for ; n > 0 && r.at < 8*len(r.data); n-- {
		r.golomb()
	}
}

// skipIfSet reads a flag, and skips n bits if it is set.
func (r *bitReader) skipIfSet(n int) {
	if r.flag() {
		r.skip(n)
	}
}
