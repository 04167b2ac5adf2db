//go:build !noheic

package format

import (
	"image"
	"io"

	"github.com/gen2brain/heic"
)

const heicBuiltIn = true

func decodeHEIC(r io.Reader) (image.Image, error) { return heic.Decode(r) }
