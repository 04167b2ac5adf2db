package format

import (
	"math"
	"sync"

	"github.com/img2web/img2web/internal/photo/profile"
)

// The transfer characteristics of HDR, as code points of ITU-T H.273.
const transferPQ, transferHLG = 16, 18

func (v videoCoding) isHDR() bool { return v.transfer == transferPQ || v.transfer == transferHLG }

// whiteNits is the brightness of white paper in HDR, by ITU-R BT.2408. Light is measured in that here.
const whiteNits = 203

// curve is a function from 0 to 1 as a table, since each pixel needs seven.
type curve [1 << 14]float32

func tabulate(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		var c curve
		for i := range c {
			c[i] = float32(f(float64(i) / float64(len(c)-1)))
		}
		return &c
	})
}

func (c *curve) at(x float32) float32 {
	return c[min(max(int(x*float32(len(c)-1)+0.5), 0), len(c)-1)]
}

// The first three follow ITU-R BT.2100, for HLG on a display of 1,000 nits.
var (
	pqToLight = tabulate(func(signal float64) float64 {
		const m1, m2, c1, c2, c3 = 2610.0 / 16384, 2523.0 / 32, 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128
		root := math.Pow(signal, 1/m2)
		return 10_000.0 / whiteNits * math.Pow(max(root-c1, 0)/(c2-c3*root), 1/m1)
	})
	hlgToScene = tabulate(func(signal float64) float64 {
		const a, b, c = 0.17883277, 0.28466892, 0.55991073
		if signal <= 0.5 {
			return signal * signal / 3
		}
		return (math.Exp((signal-c)/a) + b) / 12
	})
	hlgGain = tabulate(func(luminance float64) float64 { return 1000.0 / whiteNits * math.Pow(luminance, 0.2) })

	lightToSRGB = tabulate(func(light float64) float64 {
		if light <= 0.0031308 {
			return 12.92 * light
		}
		return 1.055*math.Pow(light, 1/2.4) - 0.055
	})
)

// rgb is red, green and blue, from 0 to 1 if they are a signal.
type rgb struct{ r, g, b float32 }

func (c rgb) times(k float32) rgb { return rgb{c.r * k, c.g * k, c.b * k} }

func (c rgb) plus(d rgb) rgb { return rgb{c.r + d.r, c.g + d.g, c.b + d.b} }

func (c rgb) dot(d rgb) float32 { return c.r*d.r + c.g*d.g + c.b*d.b }

func (c rgb) through(f *curve) rgb { return rgb{f.at(c.r), f.at(c.g), f.at(c.b)} }

func (c rgb) bytes() (r, g, b byte) {
	return byte(c.r*255 + 0.5), byte(c.g*255 + 0.5), byte(c.b*255 + 0.5)
}

// toneMap turns an HDR signal into sRGB's.
type toneMap struct {
	// gain is nil for PQ.
	linear, gain, encode *curve
	gamut                [3]rgb
}

func (v videoCoding) toneMap() *toneMap {
	m := &toneMap{linear: pqToLight(), encode: lightToSRGB()}
	if v.transfer == transferHLG {
		m.linear, m.gain = hlgToScene(), hlgGain()
	}
	for i, row := range profile.MatrixToSRGB(v.primaries) {
		m.gamut[i] = rgb{float32(row[0]), float32(row[1]), float32(row[2])}
	}
	return m
}

// apply leaves light up to half of white as it is, and eases all above into the other half.
// The channels are dimmed alike, so a bright colour keeps its hue and does not turn grey.
func (m *toneMap) apply(signal rgb) rgb {
	const knee = 0.5
	light := signal.through(m.linear)
	if m.gain != nil {
		light = light.times(m.gain.at(light.dot(rgb{0.2627, 0.678, 0.0593})))
	}
	light = rgb{light.dot(m.gamut[0]), light.dot(m.gamut[1]), light.dot(m.gamut[2])}
	if peak := max(light.r, light.g, light.b); peak > knee {
		over := peak - knee
		light = light.times((knee + (1-knee)*over/(over+1-knee)) / peak)
	}
	return light.through(m.encode)
}
