package format

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"slices"
)

const pngHeaderSize = 13

// pngPixelChunks are the chunks without which the picture is wrong.
var pngPixelChunks = map[string]bool{
	"IHDR": true, "PLTE": true, "tRNS": true, "IDAT": true, "acTL": true, "fcTL": true, "fdAT": true,
}

// pngDisplayChunks say how to show the pixels. Each may come once, before the
// pixels, and be this long at most.
var pngDisplayChunks = map[string]int{
	"acTL": 8, "bKGD": 6, "cHRM": 32, "cICP": 4, "cLLI": 8, "gAMA": 4, "iCCP": 1 << 20,
	"mDCV": 24, "pHYs": 9, "sBIT": 4, "sRGB": 1,
}

func parsePNG(data []byte) (*File, error) {
	chunks, err := splitPNG(data)
	if err != nil {
		return nil, err
	}
	if len(chunks) == 0 || chunks[0].name != "IHDR" || len(chunks[0].body) != pngHeaderSize {
		return nil, errors.New("malformed header")
	}
	header := cursor{rest: chunks[0].body}
	file := &File{Size: image.Pt(header.big(4), header.big(4)), Lossless: true, ContentType: "image/png"}
	if err := checkSize(file.Size, maxPixels); err != nil {
		return nil, err
	}
	file.DecodeBytes = area(file.Size) * pngPixelBytes(chunks[0].body)
	file.Orientation, file.TakenAt = readEXIF(findChunk(chunks, "eXIf"))

	chunks, file.Profile = cleanPNGColour(allowedPNGChunks(chunks))
	file.Stripped = joinPNG(chunks)

	control := cursor{rest: findChunk(chunks, "acTL")}
	if !control.more() {
		return file, file.setFrames([]frame{{rectAt(0, 0, file.Size), file.Stripped}}, png.Decode)
	}
	count := control.big(4)
	frames, err := apngFrames(chunks, count)
	if err != nil {
		return nil, err
	}
	file.Animated = count > 1
	return file, file.setFrames(frames, png.Decode)
}

func pngPixelBytes(header []byte) int64 {
	size := int64(4)
	if depth := header[8]; depth == 16 {
		size = 8
	}
	if interlaced := header[12] != 0; interlaced {
		size *= 2 // Each pass is decoded apart, then merged.
	}
	return size + 4 // The copy in RGBA.
}

func allowedPNGChunks(chunks []chunk) []chunk {
	var kept []chunk
	seen := map[string]bool{}
	for _, c := range chunks {
		allowed := pngPixelChunks[c.name]
		if longest, ok := pngDisplayChunks[c.name]; ok {
			allowed = len(c.body) <= longest && !seen[c.name] && !seen["IDAT"]
		}
		if c.name == "fcTL" || c.name == "fdAT" {
			allowed = seen["acTL"]
		}
		if allowed {
			kept = append(kept, c)
			seen[c.name] = true
		}
	}
	return kept
}

// apngFrames returns the frames of an animation.
func apngFrames(chunks []chunk, count int) ([]frame, error) {
	const sequenceSize, controlSize = 4, 26
	var palette []chunk
	var stills [][]chunk
	var frames []frame
	for _, c := range chunks {
		last := len(stills) - 1
		switch {
		case c.name == "PLTE" || c.name == "tRNS":
			if palette = append(palette, c); len(palette) > 2 {
				return nil, errors.New("repeated palette")
			}
		case c.name == "fcTL" && len(c.body) == controlSize:
			control := cursor{rest: c.body[sequenceSize:]}
			header := chunk{"IHDR", slices.Concat(control.rest[:8], chunks[0].body[8:])}
			size := image.Pt(control.big(4), control.big(4))
			frames = append(frames, frame{bounds: rectAt(control.big(4), control.big(4), size)})
			stills = append(stills, append([]chunk{header}, palette...))
		case c.name == "IDAT" && last >= 0:
			stills[last] = append(stills[last], c)
		case c.name == "fdAT" && last >= 0 && len(c.body) >= sequenceSize:
			stills[last] = append(stills[last], chunk{"IDAT", c.body[sequenceSize:]})
		case c.name == "fcTL" || c.name == "fdAT":
			return nil, errors.New("malformed frame")
		}
	}
	if len(frames) != count || findChunk(chunks, "IDAT") == nil {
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
	return slices.Concat(Pieces{file[:afterHeader]}, pngPieces(profileChunk(icc)), Pieces{file[afterHeader:]}).Bytes()
}
