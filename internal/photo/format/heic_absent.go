//go:build noheic

package format

import (
	"image"
	"io"
)

const heicBuiltIn = false

func decodeHEIC(io.Reader) (image.Image, error) { return nil, errNoHEIC }
