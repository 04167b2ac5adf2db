package format

import (
	"bytes"
	"errors"
	"image"
	"slices"
)

const (
	pngHeaderSize = 13
	// Fields of the header.
	pngDepthAt, pngColourAt, pngInterlaceAt = 8, 9, 12
	// pngSequenceSize is the number that each chunk of a frame begins with.
	pngSequenceSize = 4
)

// pngPixelChunks are the chunks without which the picture is wrong.
var pngPixelChunks = map[string]bool{
	"IHDR": true, "PLTE": true, "tRNS": true, "IDAT": true, "acTL": true, "fcTL": true, "fdAT": true,
}

// isPNGDisplayChunk reports whether a chunk says how to show the pixels, in
// numbers that make sense. Text never does: its bytes are too large.
func isPNGDisplayChunk(c chunk) bool {
	body := cursor{rest: c.body}
	within := func(count, size, most int) bool {
		for range count {
			if body.big(size) > most {
				return false
			}
		}
		return body.err == nil
	}
	var sound bool
	switch c.name {
	case "iCCP": // cleanPNGColour writes it afresh.
		return true
	case "acTL":
		sound = body.take(8) != nil
	case "cHRM":
		sound = within(8, 4, 200_000)
	case "gAMA":
		sound = within(1, 4, 1_000_000)
	case "cICP":
		sound = within(2, 1, 31) && within(2, 1, 1)
	case "cLLI":
		sound = within(2, 4, 100_000_000)
	case "pHYs":
		sound = within(2, 4, 1_000_000) && within(1, 1, 1)
	case "sBIT":
		sound = within(min(len(c.body), 4), 1, 16)
	case "sRGB":
		sound = within(1, 1, 3)
	}
	return sound && !body.more()
}

func parsePNG(data []byte) (*File, error) {
	chunks, err := splitPNG(data)
	if err != nil {
		return nil, err
	}
	if findChunk(chunks, "CgBI") != nil {
		return nil, unsupportedError("Apple's CgBI variant")
	}
	if len(chunks) == 0 || chunks[0].name != "IHDR" || len(chunks[0].body) != pngHeaderSize {
		return nil, errors.New("malformed header")
	}
	file := &File{Size: readPNGSize(chunks[0].body), Lossless: true, ContentType: "image/png"}
	if err := checkSize(file.Size, maxPixels); err != nil {
		return nil, err
	}
	file.DecodeBytes = area(file.Size)*pngPixelBytes(chunks[0].body) + 2*int64(len(data)) // Mending copies the coded data.
	file.Orientation = exifOrientation(findChunk(chunks, "eXIf"))
	file.metadata = func() metadataBlocks { return pngMetadata(chunks) }

	kept, icc := cleanPNGColour(allowedPNGChunks(chunks))
	frames, err := pngFrames(kept)
	if err != nil {
		return nil, err
	}
	file.Profile, file.Animated = icc, len(frames) > 1

	pixels := &pngPixels{chunks: kept}
	file.StrippedBytes, file.decode, file.strip = joinPNG(kept).Len(), pixels.decode, pixels.strip
	return file, checkFrames(file.Size, frames)
}

func readPNGSize(fields []byte) image.Point {
	c := cursor{rest: fields}
	return image.Pt(c.big(4), c.big(4))
}

func pngPixelBytes(header []byte) int64 {
	size := int64(4)
	if depth := header[pngDepthAt]; depth == 16 {
		size = 8
	}
	if interlaced := header[pngInterlaceAt] != 0; interlaced {
		size *= 2 // Each pass is decoded apart, then merged.
	}
	return size + 4 // The copy in RGBA.
}

func allowedPNGChunks(chunks []chunk) []chunk {
	const paletted, hasAlpha = 3, 4
	colour := chunks[0].body[pngColourAt]
	var kept []chunk
	seen := map[string]bool{}
	for _, c := range chunks {
		leading := !seen[c.name] && !seen["IDAT"]
		allowed := leading && isPNGDisplayChunk(c)
		switch c.name {
		case "IHDR":
			allowed = leading
		case "PLTE": // In true colour it is only a suggestion.
			allowed = leading && colour == paletted
		case "tRNS":
			allowed = leading && colour&hasAlpha == 0
		case "IDAT":
			allowed = true
		case "fcTL", "fdAT":
			allowed = seen["acTL"]
		}
		if allowed {
			kept = append(kept, c)
			seen[c.name] = true
		}
	}
	return kept
}

// pngFrames returns the frames of an animation, or a still as its one frame.
func pngFrames(chunks []chunk) ([]frame, error) {
	const controlSize = 26
	animation := cursor{rest: findChunk(chunks, "acTL")}
	if animation.rest == nil {
		return []frame{{rectAt(0, 0, readPNGSize(chunks[0].body)), joinPNG(chunks)}}, nil
	}
	palette := slices.DeleteFunc(slices.Clone(chunks), func(c chunk) bool { return c.name != "PLTE" && c.name != "tRNS" })
	var stills [][]chunk
	var frames []frame
	plainFrame := -1 // The one that is also the still, and so has no fdAT.
	for _, c := range chunks {
		last := len(stills) - 1
		switch {
		case c.name == "fcTL" && len(c.body) == controlSize:
			control := cursor{rest: c.body[pngSequenceSize:]}
			header := chunk{"IHDR", slices.Concat(control.rest[:8], chunks[0].body[8:])}
			size := image.Pt(control.big(4), control.big(4))
			frames = append(frames, frame{bounds: rectAt(control.big(4), control.big(4), size)})
			stills = append(stills, append([]chunk{header}, palette...))
		case c.name == "IDAT" && last >= 0:
			stills[last], plainFrame = append(stills[last], c), last
		case c.name == "fdAT" && last > plainFrame && len(c.body) >= pngSequenceSize:
			stills[last] = append(stills[last], chunk{"IDAT", c.body[pngSequenceSize:]})
		case c.name == "fcTL" || c.name == "fdAT":
			return nil, errors.New("malformed frame")
		}
	}
	if len(frames) != animation.big(4) || findChunk(chunks, "IDAT") == nil {
		return nil, errors.New("frames are missing")
	}
	for i, still := range stills {
		frames[i].still = joinPNG(still)
	}
	return frames, nil
}

// PNGWithProfile adds an ICC profile, if any, to what image/png wrote.
func PNGWithProfile(file, icc []byte) []byte {
	if icc == nil {
		return bytes.Clone(file)
	}
	const afterHeader = len(pngSignature) + 8 + pngHeaderSize + 4
	return slices.Concat(pieces{file[:afterHeader]}, pngPieces(profileChunk(icc)), pieces{file[afterHeader:]}).Bytes()
}
