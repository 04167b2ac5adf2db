// Package profile cleans, builds and applies ICC colour profiles.
package profile

import (
	"bytes"
	"encoding/binary"
	"slices"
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

// Clean returns a new profile that gives the same colours and says nothing
// else, or nil if icc is malformed or too large.
func Clean(icc []byte) []byte {
	tags, ok := readTags(icc)
	if !ok {
		return nil
	}
	var kept []tag
	for _, name := range colourTags[SpaceOf(icc)] {
		if i := slices.IndexFunc(tags, func(t tag) bool { return t.name == name }); i >= 0 {
			data := numbersOf(tags[i].data)
			if data == nil {
				return nil
			}
			kept = append(kept, tag{name, data})
		}
	}
	h := header{version: [2]byte(icc[8:]), class: string(icc[12:16]), space: SpaceOf(icc), connection: string(icc[20:24]), intent: icc[67] & 3}
	if kept == nil || !slices.Contains(classes, h.class) || h.connection != "XYZ " && h.connection != "Lab " {
		return nil
	}
	return assemble(h, kept)
}

// classes are the kinds of profile that can describe a picture.
var classes = []string{"mntr", "scnr", "prtr", "spac"}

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

// assemble lays a profile out, storing equal tags once. It returns nil for one that is too large.
func assemble(h header, tags []tag) []byte {
	tags = append(h.labels(), tags...)
	icc := binary.BigEndian.AppendUint32(h.encode(), uint32(len(tags)))
	icc = append(icc, make([]byte, entrySize*len(tags))...)
	offsets := make([]int, len(tags))
	for i, t := range tags {
		if same := slices.IndexFunc(tags[:i], func(u tag) bool { return bytes.Equal(t.data, u.data) }); same >= 0 {
			offsets[i] = offsets[same]
		} else {
			offsets[i] = len(icc)
			icc = append(append(icc, t.data...), make([]byte, -len(t.data)&3)...)
		}
		if len(icc) > maxBytesFor(h.space) {
			return nil
		}
		entry := icc[headerSize+4+entrySize*i:]
		copy(entry, t.name)
		binary.BigEndian.PutUint32(entry[4:], uint32(offsets[i]))
		binary.BigEndian.PutUint32(entry[8:], uint32(len(t.data)))
	}
	binary.BigEndian.PutUint32(icc, uint32(len(icc)))
	return icc
}
