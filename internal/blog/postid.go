package blog

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"strings"
	"time"

	"github.com/google/uuid"
)

// PostID is a version 1 UUID, held in the form that sorts as Cassandra sorts a
// timeuuid: by time, then by the last eight bytes read as signed. The zero
// value is no id.
type PostID struct {
	ticks uint64 // the version, then 60 bits of 100 ns since 1582
	tail  uint64 // the last eight bytes, each with its sign bit flipped
}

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
	return PostID{ticks: versionOne | ticks%versionOne, tail: binary.BigEndian.Uint64(seed[:]) ^ signBits}
}

// PostIDTick is the least time by which ids can differ.
const PostIDTick = time.Second / ticksPerSecond

// FirstPostIDAt returns a cursor that lies between the posts made before t and all others.
func FirstPostIDAt(t time.Time) PostID { return PostID{ticks: PostIDAt(t, [8]byte{}).ticks} }

// ParsePostID reads an id as String writes it, in either letter case.
func ParsePostID(text string) (PostID, error) {
	parsed, err := uuid.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Version() != 1 {
		return PostID{}, Errorf(InvalidParameter, "%.60q is not a post's id", text)
	}
	return PostIDFromUUID(parsed), nil
}

// PostIDFromUUID is the reverse of UUID.
func PostIDFromUUID(u [16]byte) PostID {
	head := binary.BigEndian.Uint64(u[:8])
	return PostID{
		ticks: head<<48 | (head>>16&0xffff)<<32 | head>>32,
		tail:  binary.BigEndian.Uint64(u[8:]) ^ signBits,
	}
}

// UUID returns the id's standard bytes, which do not sort.
func (a PostID) UUID() (u [16]byte) {
	binary.BigEndian.PutUint64(u[:8], a.ticks<<32|(a.ticks>>32&0xffff)<<16|a.ticks>>48)
	binary.BigEndian.PutUint64(u[8:], a.tail^signBits)
	return u
}

// SortKey returns bytes that sort as Compare does.
func (a PostID) SortKey() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, a.ticks), a.tail)
}

// PostIDFromSortKey is the reverse of SortKey.
func PostIDFromSortKey(key [16]byte) PostID {
	return PostID{ticks: binary.BigEndian.Uint64(key[:8]), tail: binary.BigEndian.Uint64(key[8:])}
}

// Compare returns a negative number if a is older than b.
func (a PostID) Compare(b PostID) int {
	if a.ticks != b.ticks {
		return cmp.Compare(a.ticks, b.ticks)
	}
	return cmp.Compare(a.tail, b.tail)
}

// IsZero reports whether a is no id.
func (a PostID) IsZero() bool { return a.ticks == 0 }

// Time returns when the post was made, in UTC.
func (a PostID) Time() time.Time {
	ticks := int64(a.ticks % versionOne)
	return time.Unix(ticks/ticksPerSecond-secondsTo1970, ticks%ticksPerSecond*100).UTC()
}

func (a PostID) String() string { return uuid.UUID(a.UUID()).String() }

// MarshalText writes the id as String does.
func (a PostID) MarshalText() ([]byte, error) { return uuid.UUID(a.UUID()).MarshalText() }

// UnmarshalText reads the id as ParsePostID does.
func (a *PostID) UnmarshalText(text []byte) (err error) {
	*a, err = ParsePostID(string(text))
	return err
}
