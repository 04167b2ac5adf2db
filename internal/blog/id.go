package blog

import "time"

// ID names a comment, a report, an upload or an import. It has the form of a PostID. The zero value is no id.
type ID struct{ timeUUID }

// NewID returns a random id for something made at t.
func NewID(t time.Time) ID { return ID(NewPostID(t)) }

// FirstIDAt returns a cursor that lies between the things made before t and all others.
func FirstIDAt(t time.Time) ID { return ID(FirstPostIDAt(t)) }

// ParseID reads an id as String writes it, in either letter case.
func ParseID(text string) (ID, error) {
	id, err := ParsePostID(text)
	return ID(id), err
}

// IDFromUUID is the reverse of UUID.
func IDFromUUID(u [16]byte) ID { return ID(PostIDFromUUID(u)) }

// Compare returns a negative number if a is older than b.
func (a ID) Compare(b ID) int { return PostID(a).Compare(PostID(b)) }
