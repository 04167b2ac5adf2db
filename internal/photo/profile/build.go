package profile

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// XY is a CIE chromaticity.
type XY struct{ X, Y float64 }

// Primaries define the gamut of an RGB space.
type Primaries struct{ Red, Green, Blue, White XY }

var (
	d65 = XY{0.3127, 0.3290}
	d50 = [3]float64{0.9642, 1, 0.8249}

	// SRGB is the gamut of an image that names none.
	SRGB = Primaries{XY{0.64, 0.33}, XY{0.30, 0.60}, XY{0.15, 0.06}, d65}

	// wideGamuts is keyed by the code points of ITU-T H.273. The television
	// gamuts that it leaves out are all but sRGB.
	wideGamuts = map[int]Primaries{
		9:  {XY{0.708, 0.292}, XY{0.170, 0.797}, XY{0.131, 0.046}, d65},              // BT.2020
		11: {XY{0.680, 0.320}, XY{0.265, 0.690}, XY{0.150, 0.060}, XY{0.314, 0.351}}, // DCI-P3
		12: {XY{0.680, 0.320}, XY{0.265, 0.690}, XY{0.150, 0.060}, d65},              // Display P3
	}
	// powerLaws is keyed by H.273's transfer characteristics.
	powerLaws = map[int]float64{4: 2.2, 5: 2.8, 8: 1}

	bradford = icc.Matrix3{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
)

// FromCodePoints returns a profile for colours described as in ITU-T H.273,
// or nil for sRGB. Any curve but a power law is taken for sRGB's.
func FromCodePoints(primaries, transfer int) []byte {
	gamut, wide := wideGamuts[primaries]
	if !wide {
		gamut = SRGB
	}
	if gamma, ok := powerLaws[transfer]; ok {
		return FromGamma(gamut, gamma)
	}
	if !wide {
		return nil
	}
	return build(gamut, numbers("para\x00\x00\x00\x00\x00\x03\x00\x00", 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045))
}

// MatrixToSRGB converts linear light to sRGB's gamut from one that ITU-T H.273 numbers.
func MatrixToSRGB(primaries int) icc.Matrix3 {
	// Each of these gamuts has a matrix, and that an inverse.
	from, _, _ := cmp.Or(wideGamuts[primaries], SRGB).toD50()
	to, _, _ := SRGB.toD50()
	fromXYZ, _ := to.Inverted()
	return fromXYZ.Multiply(from)
}

// FromGamma returns a profile for a gamut with a power law, or nil if that is
// as good as sRGB or makes no sense.
func FromGamma(gamut Primaries, gamma float64) []byte {
	if gamut == SRGB && math.Abs(gamma-2.2) < 0.05 || gamma < 0.1 || gamma > 10 {
		return nil
	}
	return build(gamut, numbers("para\x00\x00\x00\x00\x00\x00\x00\x00", gamma))
}

// build returns a version 4 display profile.
func build(gamut Primaries, curve []byte) []byte {
	colorants, adaptation, ok := gamut.toD50()
	if !ok {
		return nil
	}
	const xyz = "XYZ \x00\x00\x00\x00"
	chad := []byte("sf32\x00\x00\x00\x00")
	tags := []tag{{"wtpt", numbers(xyz, d50[:]...)}}
	for i, channel := range []string{"r", "g", "b"} {
		chad = append(chad, numbers("", adaptation[i][:]...)...)
		tags = append(tags,
			tag{channel + "XYZ", numbers(xyz, colorants[0][i], colorants[1][i], colorants[2][i])},
			tag{channel + "TRC", curve})
	}
	display := header{version: [2]byte{4, 0x30}, class: "mntr", space: RGB, connection: "XYZ "}
	return Clean(assemble(display, append(tags, tag{"chad", chad}))) // This puts the tags in their served order.
}

// toD50 returns the matrix from linear RGB to XYZ under the white of ICC
// profiles, and the one that adapts the gamut's own white to it.
func (p Primaries) toD50() (colorants, adaptation icc.Matrix3, ok bool) {
	var corners icc.Matrix3
	for i, c := range []XY{p.Red, p.Green, p.Blue} {
		corners[0][i], corners[1][i], corners[2][i] = c.X, c.Y, 1-c.X-c.Y
	}
	fromXYZ, err := corners.Inverted()
	if err != nil || p.White.Y <= 0 {
		return colorants, adaptation, false
	}
	white := [3]float64{p.White.X / p.White.Y, 1, (1 - p.White.X - p.White.Y) / p.White.Y}
	var strengths, gains icc.Matrix3
	for i := range 3 {
		strengths[i][i] = icc.Dot(fromXYZ[i], white)
		gains[i][i] = icc.Dot(bradford[i], d50) / icc.Dot(bradford[i], white)
	}
	fromCones, _ := bradford.Inverted() // It has an inverse.
	adaptation = fromCones.Multiply(gains.Multiply(bradford))
	return adaptation.Multiply(corners.Multiply(strengths)), adaptation, true
}

// numbers appends values to prefix in 16.16 fixed point.
func numbers(prefix string, values ...float64) []byte {
	data := []byte(prefix)
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(int32(math.Round(v*0x10000))))
	}
	return data
}
