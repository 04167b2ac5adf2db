package format

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"io"
)

func pngMetadata(chunks []chunk) metadataBlocks {
	blocks := metadataBlocks{
		exif: findChunk(chunks, "eXIf"), xmp: pngText(chunks, "XML:com.adobe.xmp"),
		iptc: rawProfile(pngText(chunks, "Raw profile type iptc")),
		texts: map[Field][]byte{
			Artist: pngText(chunks, "Author"), Copyright: pngText(chunks, "Copyright"),
			Description: pngText(chunks, "Description"), Title: pngText(chunks, "Title"),
		},
	}
	if blocks.exif == nil {
		blocks.exif = rawProfile(pngText(chunks, "Raw profile type exif"))
	}
	return blocks
}

// pngText returns the first text that has a keyword, or nil.
func pngText(chunks []chunk, keyword string) []byte {
	for _, c := range chunks {
		rest, found := bytes.CutPrefix(c.body, []byte(keyword+"\x00"))
		if !found || len(rest) < 2 {
			continue
		}
		switch c.name {
		case "tEXt":
			return rest
		case "zTXt":
			return inflate(rest[1:], maxMetadataBytes)
		case "iTXt":
			// A flag and a method of compression come first, then a language and a translated keyword.
			_, text, _ := bytes.Cut(rest[2:], []byte{0})
			_, text, _ = bytes.Cut(text, []byte{0})
			if compressed := rest[0] != 0; compressed {
				return inflate(text, maxMetadataBytes)
			}
			return text
		}
	}
	return nil
}

// rawProfile reads a block as ImageMagick and GIMP store one: a name, a length, and lines of hexadecimal.
func rawProfile(text []byte) []byte {
	parts := bytes.SplitN(bytes.TrimSpace(text[:min(len(text), maxMetadataBytes)]), []byte("\n"), 3)
	block, _ := hex.AppendDecode(nil, bytes.ReplaceAll(parts[len(parts)-1], []byte("\n"), nil)) // What comes before a fault still counts.
	return block
}

// inflate returns up to limit bytes of a zlib stream, or nil if it is malformed.
func inflate(compressed []byte, limit int64) []byte {
	inflater, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(io.LimitReader(inflater, limit))
	if err != nil {
		return nil
	}
	return plain
}
