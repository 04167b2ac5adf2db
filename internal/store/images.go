package store

import (
	"encoding/json"

	fastjson "github.com/go-json-experiment/json"

	"github.com/img2web/img2web/internal/blog"
)

// EncodeImages returns the stored form of a post's images, but for their alt texts.
func EncodeImages(images []blog.Image) string {
	encoded, _ := json.Marshal(append([]blog.Image{}, images...)) // Text and numbers cannot fail.
	return string(encoded)
}

// DecodeImages is the reverse of EncodeImages. A cold feed does this for hundreds of rows, and this decoder takes under half the time of the standard one.
func DecodeImages(encoded []byte) (images []blog.Image, err error) {
	err = fastjson.Unmarshal(encoded, &images)
	return images, err
}

// Placement is the columns in which a row from before version 3 of the schema says where all its files are.
type Placement struct{ Media, Originals string }

// Complete gives images that have just been read their alt texts and, if they name no store, their Placement.
func Complete(images []blog.Image, alts []string, older Placement) error {
	for i := range min(len(images), len(alts)) {
		images[i].Alt = alts[i]
	}
	if len(images) == 0 || images[0].Media != "" {
		return nil
	}
	for i := range images {
		images[i].Media = older.Media
	}
	if older.Originals == "" {
		return nil
	}
	var originals struct {
		Media string
		Files []blog.Format
	}
	if err := json.Unmarshal([]byte(older.Originals), &originals); err != nil {
		return err
	}
	for i := range min(len(images), len(originals.Files)) {
		images[i].Original, images[i].OriginalMedia = originals.Files[i], originals.Media
	}
	return nil
}

// uploadPicture is the column picture of uploads.
type uploadPicture struct {
	Image       blog.Image       `json:"image"`
	Offer       blog.Offer       `json:"offer,omitzero"`
	Transcoding blog.Transcoding `json:"transcoding,omitzero"`
}

// EncodeUpload returns the stored form of an upload's image, offer and transcoding.
func EncodeUpload(upload blog.Upload) string {
	encoded, _ := json.Marshal(uploadPicture{upload.Image, upload.Offer, upload.Transcoding}) // Text and numbers cannot fail.
	return string(encoded)
}

// DecodeUpload is the reverse of EncodeUpload. An upload that is older or attached has nothing to decode.
func DecodeUpload(encoded string, upload *blog.Upload) error {
	if encoded == "" {
		return nil
	}
	picture := uploadPicture{Image: upload.Image}
	err := json.Unmarshal([]byte(encoded), &picture)
	upload.Image, upload.Offer, upload.Transcoding = picture.Image, picture.Offer, picture.Transcoding
	return err
}

// EncodeCheck returns the stored form.
func EncodeCheck(check blog.Check) string {
	encoded, _ := json.Marshal(check) // Text and times of this era cannot fail.
	return string(encoded)
}

// DecodeCheck is the reverse of EncodeCheck. A site that has had no check stores nothing.
func DecodeCheck(encoded string) (check blog.Check, err error) {
	if encoded != "" {
		err = json.Unmarshal([]byte(encoded), &check)
	}
	return check, err
}
