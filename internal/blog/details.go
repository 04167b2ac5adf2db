package blog

import "time"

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
