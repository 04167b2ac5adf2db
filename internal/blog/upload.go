package blog

import "time"

// Upload is a picture that has been sent ahead of its post. Its ID tells when, and is its Image's Name.
type Upload struct {
	Login Login
	ID    ID
	// Image has its files stored. An upload from before version 3 of the schema has
	// no Name, and its one file is in its row.
	Image
	Offer       Offer
	Transcoding Transcoding
	// Spare marks a picture of a deleted post, kept in case the app posts it again.
	Spare bool
	// Post is set once the picture is in one, at Position. The upload then has no Image.
	Post     PostID
	Position int
}

// Offer has the texts that were in an upload's file, for its author to take or leave. Its JSON is part of the stored formats.
type Offer struct {
	Caption string `json:"caption,omitzero"`
	Alt     string `json:"alt,omitzero"`
	// Motion means that the file is a Motion Photo.
	Motion bool `json:"motion,omitzero"`
}

// Transcoding is how far an upload's clip has got. Its JSON is part of the stored formats.
type Transcoding struct {
	Percent int `json:"percent,omitzero"`
	// Failure is the message with which it was refused.
	Failure string `json:"failure,omitzero"`
}

// IsReady reports whether the upload can be posted.
func (u *Upload) IsReady() bool { return !u.IsClip() || u.Stores(Video) }

// IsProcessing reports whether the upload is still to be transcoded.
func (u *Upload) IsProcessing() bool { return !u.IsReady() && u.Transcoding.Failure == "" }

// UploadLifetime is how long an Upload waits for its post.
const UploadLifetime = 3 * time.Hour

// Holder returns a post without an id, through which the upload's files can be read.
func (u *Upload) Holder() *Post { return &Post{Author: u.Login, Images: []Image{u.Image}} }

// Claim is the outcome of claiming an upload.
type Claim int

const (
	// Denied means that the upload has another claim, or is gone.
	Denied Claim = iota
	// Taken means that it had none.
	Taken
	// Held means that it had this one already.
	Held
)
