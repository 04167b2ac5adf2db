package format

// cursor reads fields in order. Past the end it yields zeros and sets err, so
// that a parser checks once after a run of reads.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) more() bool { return len(c.rest) > 0 }

// take returns the next n bytes, or nil if there are fewer.
func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.err = nil, errTruncated
		return nil
	}
	taken := c.rest[:n:n]
	c.rest = c.rest[n:]
	return taken
}

// since returns what has been read since rest was mark.
func (c *cursor) since(mark []byte) []byte {
	n := len(mark) - len(c.rest)
	return mark[:n:n]
}

// big reads a big-endian integer of n bytes.
func (c *cursor) big(n int) int {
	value := 0
	for _, b := range c.take(n) {
		value = value<<8 | int(b)
	}
	return value
}

// little reads a little-endian integer of n bytes.
func (c *cursor) little(n int) int {
	value := 0
	for i, b := range c.take(n) {
		value |= int(b) << (8 * i)
	}
	return value
}

// section returns length bytes of data from offset, or nil if they are not all there.
func section(data []byte, offset, length int64) []byte {
	if offset < 0 || length < 0 || offset > int64(len(data))-length {
		return nil
	}
	return data[offset:][:length:length]
}
