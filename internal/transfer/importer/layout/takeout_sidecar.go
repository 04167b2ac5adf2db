package layout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
)

const maxSidecarBytes = 1 << 20

const (
	skipTrashed  Skip = "in the trash"
	skipShelved  Skip = "archived"
	skipLocked   Skip = "in the locked folder"
	skipPartners Skip = "someone else's, shared with this account"
)

// sidecar is what Google Photos knew about a photo.
type sidecar struct {
	file *File
	// title is the photo's name when it was uploaded.
	title, caption string
	at             time.Time
	// withheld is why the photo must not be published, or nil.
	withheld error

	// number is the "(1)" that tells it from its namesakes.
	number string
}

// readSidecar returns nil for a JSON file of another kind, such as an album's own.
func readSidecar(file *File) *sidecar {
	var fields struct {
		Title, Description                string
		PhotoTakenTime                    *struct{ Timestamp json.Number }
		Trashed, Archived, InLockedFolder bool
		GooglePhotosOrigin                struct{ FromPartnerSharing, FromSharedAlbum *struct{} }
	}
	text, err := file.Read(maxSidecarBytes)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err != nil {
		return &sidecar{file: file, withheld: fmt.Errorf("its sidecar cannot be read, and may say that it is private: %w", err)}
	}
	s := &sidecar{file: file, title: fold(fields.Title), caption: fields.Description}
	switch origin := fields.GooglePhotosOrigin; {
	case fields.Trashed:
		s.withheld = skipTrashed
	case fields.InLockedFolder:
		s.withheld = skipLocked
	case fields.Archived:
		s.withheld = skipShelved
	case origin.FromPartnerSharing != nil || origin.FromSharedAlbum != nil:
		s.withheld = skipPartners
	case fields.PhotoTakenTime == nil:
		return nil
	}
	if fields.PhotoTakenTime != nil {
		seconds, _ := fields.PhotoTakenTime.Timestamp.Int64() // Zero leaves the date to the picture.
		s.at = unixTime(seconds)
	}
	return s
}

// isSidecar knows a damaged one too, so that its picture is not taken for a loose file.
func isSidecar(file *File) bool {
	if !HasExtension(file.Path, ".json") {
		return false
	}
	text, _ := file.Read(maxSidecarBytes) // What cannot be read shows nothing.
	return bytes.Contains(text, []byte(`"photoTakenTime"`))
}
