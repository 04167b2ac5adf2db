//go:build noheic

package isolate

import (
	"errors"
	"image"
)

// HEICBuiltIn reports whether this binary decodes HEIC.
const HEICBuiltIn = false

func heicIsWebAssembly() bool { return false }

func decodeWithEmbedded(HEVCImage) (image.Image, error) { return nil, errors.ErrUnsupported }
