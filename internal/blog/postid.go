package blog

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"strings"
	"time"

	"github.com/google/uuid"
)

// PostID names a post among its author's. The zero value is no id.
type PostID struct{ timeUUID }

const (
	versionOne     = 1 << 60
	signBits       = 0x8080808080808080
	ticksPerSecond = 10_000_000
	secondsTo1970  = 12_219_292_800
)

// NewPostID returns a random id for a post made at t.
func NewPostID(t time.Time) PostID {
	var random [8]byte
	rand.Read(random[:])
	return PostIDAt(t, random)
}

// PostIDAt returns the id that t and seed always give.
func PostIDAt(t time.Time, seed [8]byte) PostID {
	seed[0] = seed[0]&0x3f | 0x80 // the UUID variant
	seed[2] |= 1                  // the node is not a network card's address
	ticks := uint64(t.Unix()+secondsTo1970)*ticksPerSecond + uint64(t.Nanosecond()/100)
	return PostID{timeUUID{ticks: versionOne | ticks%versionOne, tail: binary.BigEndian.Uint64(seed[:]) ^ signBits}}
}

// PostIDTick is the least time by which ids can differ.
const PostIDTick = time.Second / ticksPerSecond

// FirstPostIDAt returns a cursor that lies between the posts made before t and all others.
func FirstPostIDAt(t time.Time) PostID { return PostID{timeUUID{ticks: PostIDAt(t, [8]byte{}).ticks}} }

// ParsePostID reads an id as String writes it, in either letter case.
func ParsePostID(text string) (PostID, error) {
	parsed, err := uuid.Parse(strings.TrimSpace(text))
	if err != nil {
		return PostID{}, notAnID(text)
	}
	if parsed.Version() != 1 {
		return PostID{}, notAnID(text)
	}
	return PostIDFromUUID(parsed), nil
}

func notAnID(text string) error { return Errorf(InvalidParameter, "%.60q is not an id", text) }

// PostIDFromUUID is the reverse of UUID.
func PostIDFromUUID(u [16]byte) PostID {
	head := binary.BigEndian.Uint64(u[:8])
	return PostID{timeUUID{
		ticks: head<<48 | (head>>16&0xffff)<<32 | head>>32,
		tail:  binary.BigEndian.Uint64(u[8:]) ^ signBits,
	}}
}

// PostIDFromSortKey is the reverse of SortKey.
func PostIDFromSortKey(key [16]byte) PostID {
	return PostID{timeUUID{ticks: binary.BigEndian.Uint64(key[:8]), tail: binary.BigEndian.Uint64(key[8:])}}
}

// Compare returns a negative number if a is older than b.
func (a PostID) Compare(b PostID) int {
	if a.ticks != b.ticks {
		return cmp.Compare(a.ticks, b.ticks)
	}
	return cmp.Compare(a.tail, b.tail)
}
