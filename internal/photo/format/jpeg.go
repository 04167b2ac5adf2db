package format

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"slices"

	"github.com/img2web/img2web/internal/photo/profile"
)

func parseJPEG(data []byte) (*File, error) {
	segments, layout, err := readJPEG(data)
	if err != nil {
		return nil, err
	}
	// Reading a scan makes two copies of its coded data.
	file := &File{Size: layout.size, DecodeBytes: layout.decodeBytes() + 2*int64(len(data))}
	if i := slices.IndexFunc(segments, func(s segment) bool { return s.is(app1, exifPrefix) }); i >= 0 {
		file.Orientation, file.TakenAt = readEXIF(segments[i].body)
	}
	embedded := joinProfile(segments)
	file.Profile = profile.Clean(embedded)
	segments = allowedSegments(segments)
	if !bytes.Equal(file.Profile, embedded) {
		segments = replaceProfile(segments, file.Profile)
	}

	// A frame of Motion JPEG implies its tables, which not every browser knows.
	if scan := indexOfMarker(segments, sos); indexOfMarker(segments[:scan], dht) < 0 {
		segments = slices.Insert(segments, scan, standardHuffmanTables())
	}

	stripped := joinJPEG(segments)
	if cmyk := len(layout.components) == 4; !cmyk {
		file.StrippedBytes, file.ContentType = stripped.Len(), "image/jpeg"
		file.strip = func() (pieces, error) { return trimScans(segments, layout) }
	}
	file.decode = func(context.Context, int) (image.Image, error) {
		switch {
		case isBaseline(segments, layout):
			return decodeBaseline(segments, layout)
		case layout.restartsMiscounted():
			return decodeByPlanes(segments, layout)
		}
		return jpeg.Decode(stripped.reader())
	}
	return file, nil
}

// allowedSegments returns what it takes to show the picture, and nothing else.
func allowedSegments(segments []segment) []segment {
	// Both headers say how to read the colours, in this many bytes.
	const headerSize = 12
	var kept []segment
	for _, s := range segments {
		switch {
		case slices.Contains([]byte{sof0, sof1, sof2, dht, dqt, dri, sos}, s.marker), isProfileSegment(s):
		case s.is(app0, "JFIF\x00") && len(s.body) >= headerSize:
			s.body = slices.Concat(s.body[:headerSize], []byte{0, 0}) // A thumbnail of 0×0 pixels.
		case s.is(app14, "Adobe") && len(s.body) >= headerSize:
			s.body = s.body[:headerSize]
		default:
			continue
		}
		kept = append(kept, s)
	}
	return kept
}

func replaceProfile(segments []segment, icc []byte) []segment {
	at := slices.IndexFunc(segments, isProfileSegment)
	return slices.Insert(slices.DeleteFunc(segments, isProfileSegment), at, profileSegments(icc)...)
}
