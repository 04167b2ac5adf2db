//go:build nodynamic || noheic || !linux || !(amd64 || arm64)

package isolate

import "image"

const canLoadSystemDecoder = false

func decodeWithSystem(HEVCImage) (image.Image, error) { return nil, errNoSystemDecoder }
