package demo

// colour is red, green and blue, from 0 to 255.
type colour [3]float64

func hex(rgb uint32) colour {
	return colour{float64(rgb >> 16), float64(rgb >> 8 & 0xff), float64(rgb & 0xff)}
}

// toward returns c moved some of the way, from 0 to 1, to other.
func (c colour) toward(other colour, share float64) colour {
	share = clamp(share)
	return colour{c[0] + (other[0]-c[0])*share, c[1] + (other[1]-c[1])*share, c[2] + (other[2]-c[2])*share}
}

func clamp(share float64) float64 {
	switch {
	case share < 0:
		return 0
	case share > 1:
		return 1
	}
	return share
}

type palette struct {
	name                           string
	sky, horizon, light, far, near colour
}

var (
	ember    = palette{"orange and plum", hex(0x5b3a7e), hex(0xff9a56), hex(0xfff0c4), hex(0xd8586b), hex(0x24122f)}
	peach    = palette{"peach and teal", hex(0xf08c7a), hex(0xffdcae), hex(0xfffaf0), hex(0x6fa3a0), hex(0x12394a)}
	glacier  = palette{"icy blue", hex(0x3f86c4), hex(0xd9f0f4), hex(0xffffff), hex(0x78b4d4), hex(0x0e3558)}
	midnight = palette{"midnight blue", hex(0x0a1030), hex(0x3d5a9c), hex(0xeef1ff), hex(0x2c4180), hex(0x050818)}
	moss     = palette{"misty green", hex(0x9cc4b8), hex(0xf3f0d2), hex(0xfffdf0), hex(0x7fae8e), hex(0x10332c)}
	violet   = palette{"pink and violet", hex(0x35307f), hex(0xf7a1c0), hex(0xfff1f0), hex(0x9a68bd), hex(0x1b1546)}
	ochre    = palette{"gold and rust", hex(0xe8a04a), hex(0xffe7a8), hex(0xfffbe8), hex(0xdb7b3c), hex(0x4d1c17)}
)
