package format

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// JPEG markers, named as in ITU-T T.81.
const (
	sof0  = 0xc0 // baseline
	sof1  = 0xc1 // extended sequential
	sof2  = 0xc2 // progressive
	sof3  = 0xc3 // lossless
	dht   = 0xc4
	sof5  = 0xc5 // to sof7: hierarchical
	sof7  = 0xc7
	sof9  = 0xc9 // to sof15: arithmetic
	sof15 = 0xcf
	rst0  = 0xd0
	rst7  = 0xd7
	soi   = 0xd8
	eoi   = 0xd9
	sos   = 0xda
	dqt   = 0xdb
	dri   = 0xdd
	app0  = 0xe0
	app1  = 0xe1
	app2  = 0xe2
	app13 = 0xed
	app14 = 0xee
	sof55 = 0xf7 // JPEG-LS, of ITU-T T.87
)

// segment is a marker with its parameters and, for a scan, its coded data.
type segment struct {
	marker      byte
	body, coded []byte
}

func (s segment) is(marker byte, prefix string) bool {
	return s.marker == marker && bytes.HasPrefix(s.body, []byte(prefix))
}

func (s segment) encode() pieces {
	header := binary.BigEndian.AppendUint16([]byte{0xff, s.marker}, uint16(len(s.body)+2))
	return pieces{header, s.body, s.coded}
}

func indexOfMarker(segments []segment, marker byte) int {
	return slices.IndexFunc(segments, func(s segment) bool { return s.marker == marker })
}

// findSegment returns what follows prefix in the first such segment, or nil.
func findSegment(segments []segment, marker byte, prefix string) []byte {
	if i := slices.IndexFunc(segments, func(s segment) bool { return s.is(marker, prefix) }); i >= 0 {
		return segments[i].body[len(prefix):]
	}
	return nil
}

// readJPEG returns the segments of the first image in data, up to its last
// scan. It stops as soon as the image is complete: an end marker may be
// missing, and the bytes of a trailer can pass for segments.
func readJPEG(data []byte) (segments []segment, layout *jpegLayout, err error) {
	layout = &jpegLayout{}
	throughLastScan := 0
	for c := (cursor{rest: data[2:]}); !layout.complete(); {
		c.take(nextMarker(c.rest)) // Like libjpeg, pass over stray bytes.
		s := segment{marker: byte(c.big(2))}
		if s.marker == eoi && layout.showable() {
			break
		}
		s.body = c.take(c.big(2) - 2)
		switch {
		case c.err != nil || s.marker == eoi || s.marker == soi:
			return nil, nil, errTruncated
		case len(segments) == maxParts:
			return nil, nil, errTooManyParts
		case s.marker == sos:
			s.coded, throughLastScan = trimFill(c.take(nextMarker(c.rest))), len(segments)+1
		}
		if err := layout.add(s); err != nil {
			return nil, nil, err
		}
		segments = append(segments, s)
	}
	return segments[:throughLastScan], layout, nil
}

// nextMarker returns the offset of the first marker that is not part of coded
// data, or len(data).
func nextMarker(data []byte) int {
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(data[at:], 0xff)
		if at += skipped; skipped < 0 || at+1 == len(data) {
			return len(data)
		}
		if next := data[at+1]; next != 0 && next != 0xff && (next < rst0 || next > rst7) {
			return at
		}
	}
}

// trimFill removes the padding that may precede a marker, and with it the
// half of an end marker that was cut in two.
func trimFill(coded []byte) []byte {
	for len(coded) > 0 && coded[len(coded)-1] == 0xff {
		coded = coded[:len(coded)-1]
	}
	return coded
}

func joinJPEG(segments []segment) pieces {
	file := pieces{{0xff, soi}}
	for _, s := range segments {
		file = append(file, s.encode()...)
	}
	return append(file, []byte{0xff, eoi})
}

// A profile is spread over APP2 segments. Each has this prefix, its number and their count.
const (
	iccPrefix     = "ICC_PROFILE\x00"
	iccHeaderSize = len(iccPrefix) + 2
)

func isProfileSegment(s segment) bool { return s.is(app2, iccPrefix) && len(s.body) > iccHeaderSize }

func joinProfile(segments []segment) []byte {
	parts := slices.DeleteFunc(slices.Clone(segments), func(s segment) bool { return !isProfileSegment(s) })
	slices.SortStableFunc(parts, func(a, b segment) int {
		return int(a.body[len(iccPrefix)]) - int(b.body[len(iccPrefix)])
	})
	var icc []byte
	for _, part := range parts {
		icc = append(icc, part.body[iccHeaderSize:]...)
	}
	return icc
}

func profileSegments(icc []byte) []segment {
	parts := slices.Collect(slices.Chunk(icc, 0xffff-2-iccHeaderSize))
	segments := make([]segment, len(parts))
	for i, part := range parts {
		segments[i] = segment{marker: app2, body: slices.Concat([]byte(iccPrefix), []byte{byte(i + 1), byte(len(parts))}, part)}
	}
	return segments
}

// JPEGWithProfile adds an ICC profile, if any, to what image/jpeg wrote.
func JPEGWithProfile(file, icc []byte) []byte {
	whole := pieces{file[:2]}
	for _, s := range profileSegments(icc) {
		whole = append(whole, s.encode()...)
	}
	return append(whole, file[2:]).Bytes()
}
