// Package profile cleans, builds and applies ICC colour profiles.
package profile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// Space is the kind of pixels that a profile describes.
type Space string

// The spaces that an upload can be in.
const (
	RGB  Space = "RGB "
	Grey Space = "GRAY"
	CMYK Space = "CMYK"
)

const (
	// MaxBytes bounds a profile that is served, so that it fits in a thumbnail.
	MaxBytes = 512 << 10
	// maxCMYKBytes is larger because a printer's profile is only applied.
	maxCMYKBytes = 4 << 20

	headerSize = 128
	entrySize  = 12
	maxTags    = 100
)

// allowedTags describe colour, or name the profile and its copyright. Others
// can hold a display's serial number, a calibration date or free text.
var allowedTags = strings.Fields(`
	rXYZ gXYZ bXYZ rTRC gTRC bTRC kTRC wtpt bkpt chad chrm cicp lumi meas view tech ciis rig0 rig2 gamt
	A2B0 A2B1 A2B2 B2A0 B2A1 B2A2 D2B0 D2B1 D2B2 B2D0 B2D1 B2D2
	desc cprt dmnd dmdd vued`)

type tag struct {
	name string
	data []byte
}

// SpaceOf returns the space of a profile, or "" if there is none.
func SpaceOf(icc []byte) Space {
	if len(icc) < headerSize {
		return ""
	}
	return Space(icc[16:20])
}

// Clean returns a profile with only the allowed tags: icc itself if it has no
// others, and nil if it is malformed or too large.
func Clean(icc []byte) []byte {
	tags, ok := readTags(icc)
	if !ok {
		return nil
	}
	count := len(tags)
	tags = slices.DeleteFunc(tags, func(t tag) bool { return !slices.Contains(allowedTags, t.name) })
	if len(tags) == count && onlyTags(icc, tags) {
		return icc
	}
	return assemble(icc[:headerSize], tags, maxBytesFor(SpaceOf(icc)))
}

// onlyTags reports whether a profile is blank outside its header's fields and
// its tags. Editors leave the text of a replaced tag behind.
func onlyTags(icc []byte, tags []tag) bool {
	const headerFields, padding = 100, 3
	rest, end := bytes.Clone(icc), 0
	clear(rest[:headerFields])
	clear(rest[headerSize:][:4+entrySize*len(tags)])
	for _, t := range tags {
		start := cap(icc) - cap(t.data) // It is a slice of icc.
		clear(rest[start:][:len(t.data)])
		end = max(end, start+len(t.data))
	}
	return len(icc) <= end+padding && bytes.Count(rest, []byte{0}) == len(rest)
}

func maxBytesFor(space Space) int {
	switch space {
	case RGB, Grey:
		return MaxBytes
	case CMYK:
		return maxCMYKBytes
	}
	return 0
}

func readTags(icc []byte) (tags []tag, ok bool) {
	if len(icc) < headerSize+4 || len(icc) > maxBytesFor(SpaceOf(icc)) || string(icc[36:40]) != "acsp" {
		return nil, false
	}
	count := binary.BigEndian.Uint32(icc[headerSize:])
	tableEnd := headerSize + 4 + entrySize*int(count)
	if count == 0 || count > maxTags || tableEnd > len(icc) {
		return nil, false
	}
	for entry := range slices.Chunk(icc[headerSize+4:tableEnd], entrySize) {
		start := int64(binary.BigEndian.Uint32(entry[4:]))
		stop := start + int64(binary.BigEndian.Uint32(entry[8:]))
		if start < int64(tableEnd) || stop > int64(len(icc)) {
			return nil, false
		}
		tags = append(tags, tag{string(entry[:4]), icc[start:stop]})
	}
	return tags, true
}

// assemble lays a profile out, storing equal tags once. It returns nil for
// one without tags, or over limit bytes.
func assemble(header []byte, tags []tag, limit int) []byte {
	if len(tags) == 0 {
		return nil
	}
	icc := binary.BigEndian.AppendUint32(bytes.Clone(header), uint32(len(tags)))
	icc = append(icc, make([]byte, entrySize*len(tags))...)
	offsets := make([]int, len(tags))
	for i, t := range tags {
		if same := slices.IndexFunc(tags[:i], func(u tag) bool { return bytes.Equal(t.data, u.data) }); same >= 0 {
			offsets[i] = offsets[same]
		} else {
			offsets[i] = len(icc)
			icc = append(append(icc, t.data...), make([]byte, -len(t.data)&3)...)
		}
		if len(icc) > limit {
			return nil
		}
		entry := icc[headerSize+4+entrySize*i:]
		copy(entry, t.name)
		binary.BigEndian.PutUint32(entry[4:], uint32(offsets[i]))
		binary.BigEndian.PutUint32(entry[8:], uint32(len(t.data)))
	}
	binary.BigEndian.PutUint32(icc, uint32(len(icc)))
	clear(icc[84:headerSize]) // The checksum no longer holds, and zero stands for none.
	return icc
}
