package blog

import (
	"encoding/binary"
	"time"

	"github.com/google/uuid"
)

// timeUUID is a version 1 UUID, held in the form that sorts as Cassandra sorts a
// timeuuid: by time, then by the last eight bytes read as signed.
type timeUUID struct {
	ticks uint64 // the version, then 60 bits of 100 ns since 1582
	tail  uint64 // the last eight bytes, each with its sign bit flipped
}

// UUID returns the id's standard bytes, which do not sort.
func (a timeUUID) UUID() (u [16]byte) {
	binary.BigEndian.PutUint64(u[:8], a.ticks<<32|(a.ticks>>32&0xffff)<<16|a.ticks>>48)
	binary.BigEndian.PutUint64(u[8:], a.tail^signBits)
	return u
}

// SortKey returns bytes that sort as Compare does.
func (a timeUUID) SortKey() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, a.ticks), a.tail)
}

// IsZero reports whether a is no id.
func (a timeUUID) IsZero() bool { return a.ticks == 0 }

// Time returns when the thing was made, in UTC.
func (a timeUUID) Time() time.Time {
	ticks := int64(a.ticks % versionOne)
	return time.Unix(ticks/ticksPerSecond-secondsTo1970, ticks%ticksPerSecond*100).UTC()
}

func (a timeUUID) String() string { return uuid.UUID(a.UUID()).String() }

// MarshalText writes the id as String does.
func (a timeUUID) MarshalText() ([]byte, error) { return uuid.UUID(a.UUID()).MarshalText() }

// UnmarshalText reads the id as ParsePostID does.
func (a *timeUUID) UnmarshalText(text []byte) error {
	id, err := ParsePostID(string(text))
	*a = id.timeUUID
	return err
}
