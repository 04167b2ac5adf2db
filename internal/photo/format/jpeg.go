package format

import (
	"context"
	"image"
	"image/jpeg"
	"slices"

	"github.com/img2web/img2web/internal/photo/profile"
)

const xmpPrefix, photoshopPrefix = "http://ns.adobe.com/xap/1.0/\x00", "Photoshop 3.0\x00"

func parseJPEG(data []byte) (*File, error) {
	segments, layout, err := readJPEG(data)
	if err != nil {
		return nil, err
	}
	file := &File{Size: layout.size, canvasBytes: layout.decodeBytes()}
	blocks := metadataBlocks{
		exif: findSegment(segments, app1, exifPrefix), xmp: findSegment(segments, app1, xmpPrefix), iptc: findSegment(segments, app13, photoshopPrefix),
	}
	file.Orientation, file.metadata = exifOrientation(blocks.exif), blocks.found
	file.Profile = profile.Clean(joinProfile(segments))
	segments = allowedSegments(segments, file.Profile)

	// A frame of Motion JPEG implies its tables, which not every browser knows.
	if scan := indexOfMarker(segments, sos); indexOfMarker(segments[:scan], dht) < 0 {
		segments = slices.Insert(segments, scan, standardHuffmanTables())
	}
	if segments, err = withoutUnusedTables(segments, layout); err != nil {
		return nil, err
	}

	// No browser is sent more pixels than can be decoded whole here.
	errTooLarge := checkSize(layout.size, maxPixels)
	if isBaseline(segments, layout) {
		file.maxHalvings, file.canvasBytes = maxJPEGHalvings, layout.samples()
	} else if errTooLarge != nil {
		return nil, errTooLarge
	}
	file.DecodeBytes = file.canvasBytes + 2*int64(len(data)) // Reading a scan makes two copies of its coded data.

	stripped := joinJPEG(segments)
	if cmyk := len(layout.components) == 4; errTooLarge == nil && !cmyk && !layout.overdrawn && !slices.ContainsFunc(segments, segment.hasOddHuffmanTable) {
		file.StrippedBytes, file.ContentType = stripped.Len(), "image/jpeg"
		file.strip = func(context.Context) (pieces, error) { return trimScans(segments, layout) }
	}
	file.decode = func(context.Context, int) (image.Image, error) {
		switch {
		case isBaseline(segments, layout):
			return decodeBaseline(segments, layout, file.halvings)
		case layout.restartsMiscounted():
			return decodeByPlanes(segments, layout)
		}
		return jpeg.Decode(stripped.reader())
	}
	return file, nil
}

// allowedSegments returns what it takes to show the picture, with icc in the place of its own profile.
func allowedSegments(segments []segment, icc []byte) []segment {
	// Both headers say how to read the colours, in this many bytes.
	const headerSize = 12
	var kept []segment
	seen := map[byte]bool{}
	for _, s := range segments {
		switch {
		case slices.Contains([]byte{sof0, sof1, sof2, dht, dqt, dri, sos}, s.marker):
			kept = append(kept, s)
			continue
		case seen[s.marker]:
			continue
		case isProfileSegment(s):
			kept = append(kept, profileSegments(icc)...)
		case s.is(app0, "JFIF\x00") && len(s.body) >= headerSize:
			kept = append(kept, segment{marker: app0, body: plainJFIF(s.body[:headerSize])})
		case s.is(app14, "Adobe") && len(s.body) >= headerSize:
			// Decoders read only the last byte, which names the colour transform.
			kept = append(kept, segment{marker: app14, body: append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), s.body[headerSize-1])})
		default:
			continue
		}
		seen[s.marker] = true
	}
	return kept
}

// plainJFIF keeps a version and a density that make sense, and declares a thumbnail of 0×0 pixels.
func plainJFIF(header []byte) []byte {
	if major, minor, unit := header[5], header[6], header[7]; major != 1 || minor > 2 || unit > 2 {
		header = []byte("JFIF\x00\x01\x01\x00\x00\x01\x00\x01")
	}
	return slices.Concat(header, []byte{0, 0})
}
