package blog

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
)

// Checksum is the first half of a file's SHA-256. It is zero for a file from before there were any.
type Checksum [sha256.Size / 2]byte

// ChecksumOf returns that of some bytes.
func ChecksumOf(data []byte) Checksum {
	sum := sha256.Sum256(data)
	return Checksum(sum[:])
}

// IsZero reports whether the checksum is unknown.
func (c Checksum) IsZero() bool { return c == Checksum{} }

// MarshalText writes it as hex.
func (c Checksum) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, c[:]), nil }

// UnmarshalText is the reverse of MarshalText.
func (c *Checksum) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(c)) {
		return errors.New("a checksum is 32 hex digits")
	}
	_, err := hex.Decode(c[:], text)
	return err
}

// Summer takes the checksum of what is written to it.
type Summer struct{ hash.Hash }

// NewSummer returns an empty Summer.
func NewSummer() Summer { return Summer{sha256.New()} }

// Checksum is that of all that has been written.
func (s Summer) Checksum() Checksum { return Checksum(s.Sum(nil)) }
