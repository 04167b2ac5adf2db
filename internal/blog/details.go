package blog

import (
	"cmp"
	"encoding/json"
	"time"
)

// Details are how a photo was taken, as far as its file says. They never hold a place
// or a serial number. Their JSON is part of the API and the stored formats.
type Details struct {
	// TakenAt is in RFC 3339, with the offset of the camera's clock.
	TakenAt string `json:"taken_at,omitzero"`
	Camera  string `json:"camera,omitzero"`
	Lens    string `json:"lens,omitzero"`
	// Exposure is in seconds, as photographers write it: "1/250" or "2.5".
	Exposure string `json:"exposure,omitzero"`
	// Aperture is the f-number.
	Aperture float32 `json:"aperture,omitzero"`
	ISO      int32   `json:"iso,omitzero"`
	// FocalLength is in millimetres.
	FocalLength float32 `json:"focal_length,omitzero"`
	Artist      string  `json:"artist,omitzero"`
	Copyright   string  `json:"copyright,omitzero"`
}

// Time is TakenAt, or zero.
func (d Details) Time() time.Time {
	at, _ := time.Parse(time.RFC3339, d.TakenAt)
	return at
}

// EncodedDetails is Details as JSON, or empty if nothing is known. Posts hold this
// form, which is small, since a feed caches many and only passes it on.
type EncodedDetails string

// Encode returns the form that a post holds.
func (d Details) Encode() EncodedDetails {
	if d == (Details{}) {
		return ""
	}
	encoded, _ := json.Marshal(d) // Text and finite numbers cannot fail.
	return EncodedDetails(encoded)
}

// Decode is the reverse of Encode.
func (e EncodedDetails) Decode() (d Details) {
	_ = json.Unmarshal([]byte(e), &d) // Empty text leaves d zero.
	return d
}

// MarshalJSON writes an object, which may be empty.
func (e EncodedDetails) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(e, "{}")), nil }

// UnmarshalJSON is the reverse of MarshalJSON.
func (e *EncodedDetails) UnmarshalJSON(object []byte) error {
	if string(object) != "{}" {
		*e = EncodedDetails(object)
	}
	return nil
}
