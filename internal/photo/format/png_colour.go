package format

import (
	"bytes"
	"compress/zlib"
	"slices"

	"github.com/img2web/img2web/internal/photo/profile"
)

// pngProfileName replaces the name of a profile, which is free text. The zeros end it and name the compression.
const pngProfileName = "icc\x00\x00"

// cleanPNGColour cleans the embedded profile, and returns the profile for
// whichever of PNG's ways to describe colour takes precedence.
func cleanPNGColour(chunks []chunk) (cleaned []chunk, icc []byte) {
	if i := indexOfChunk(chunks, "iCCP"); i >= 0 {
		if icc = profile.Clean(inflateProfile(chunks[i].body)); icc == nil {
			chunks = slices.Delete(chunks, i, i+1)
		} else {
			chunks[i] = profileChunk(icc)
		}
	}
	switch codes := findChunk(chunks, "cICP"); {
	case icc != nil:
		return chunks, icc
	case len(codes) == 4:
		return chunks, profile.FromCodePoints(int(codes[0]), int(codes[1]))
	case findChunk(chunks, "sRGB") != nil:
		return chunks, nil
	}
	return chunks, gammaProfile(findChunk(chunks, "gAMA"), findChunk(chunks, "cHRM"))
}

func inflateProfile(body []byte) []byte {
	_, compressed, _ := bytes.Cut(body, []byte{0, 0}) // The end of the name, then the method.
	return inflate(compressed, profile.MaxBytes+1)
}

func profileChunk(icc []byte) chunk {
	body := bytes.NewBufferString(pngProfileName)
	deflater := zlib.NewWriter(body)
	_, _ = deflater.Write(icc) // A bytes.Buffer does not fail.
	_ = deflater.Close()
	return chunk{"iCCP", body.Bytes()}
}

func gammaProfile(gamma, chromaticities []byte) []byte {
	const unit = 100_000
	c := cursor{rest: gamma}
	encoding := c.big(4)
	if encoding == 0 {
		return nil
	}
	c = cursor{rest: chromaticities}
	point := func() profile.XY { return profile.XY{X: float64(c.big(4)) / unit, Y: float64(c.big(4)) / unit} }
	primaries := profile.Primaries{White: point(), Red: point(), Green: point(), Blue: point()}
	if c.err != nil {
		primaries = profile.SRGB
	}
	return profile.FromGamma(primaries, unit/float64(encoding))
}
