package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math/rand/v2"
)

// scene is a kind of picture. Its unit of length is the picture's height.
type scene struct {
	subject       string
	width, height int
	compose       func(p palette, random *rand.Rand) painter
}

// painter returns the colours down one column, so that what depends on x alone is worked out once.
type painter func(x float64) func(y float64) colour

// drawing is one picture. The same seed always gives the same one.
type drawing struct {
	scene   scene
	palette palette
	seed    uint64
}

func (d drawing) alt() string {
	return "A drawing of " + d.scene.subject + ", in " + d.palette.name + "."
}

func (d drawing) jpeg() ([]byte, error) {
	paint := d.scene.compose(d.palette, rand.New(rand.NewPCG(d.seed, 0))) //nolint:gosec // It is meant to repeat.
	canvas, unit := image.NewRGBA(image.Rect(0, 0, d.scene.width, d.scene.height)), float64(d.scene.height)
	for x := range d.scene.width {
		column := paint(float64(x) / unit)
		for y := range d.scene.height {
			c := column(float64(y) / unit)
			canvas.SetRGBA(x, y, color.RGBA{R: uint8(c[0]), G: uint8(c[1]), B: uint8(c[2]), A: 0xff})
		}
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, canvas, &jpeg.Options{Quality: 92})
	return file.Bytes(), err
}
