package blog

import "encoding/json"

// Original is the Rendition of an upload as it was sent. It may hold a
// location, so it is for its author alone.
const Original Rendition = "original"

// Originals describes the uploads that a post was made from, on a site that
// keeps them. Its JSON is part of the stored formats.
type Originals struct {
	// Media is the URL of their folder or bucket.
	Media string `json:"media"`
	// Files has one for each of the post's images.
	Files []OriginalFile `json:"files"`
}

// OriginalFile describes one upload.
type OriginalFile struct {
	ContentType string `json:"content_type"`
	Bytes       int    `json:"bytes"`
}

// Extension ends the name of such a file, as in ".heic".
func (f OriginalFile) Extension() string { return extensions[f.ContentType] }

var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp",
	"image/heic": ".heic", "image/avif": ".avif", "image/bmp": ".bmp", "image/tiff": ".tif",
}

// Encode returns the stored form, which for nil is empty.
func (o *Originals) Encode() string {
	if o == nil {
		return ""
	}
	encoded, _ := json.Marshal(o) // Text and numbers cannot fail.
	return string(encoded)
}

// DecodeOriginals is the reverse of Encode.
func DecodeOriginals(encoded string) (*Originals, error) {
	if encoded == "" {
		return nil, nil
	}
	decoded := new(Originals)
	return decoded, json.Unmarshal([]byte(encoded), decoded)
}

// HasOriginal reports whether the upload behind that image was kept.
func (p *Post) HasOriginal(position int) bool {
	return p.Originals != nil && position >= 0 && position < min(len(p.Images), len(p.Originals.Files))
}

// AllFileIDs is FileIDs followed by any originals.
func (p *Post) AllFileIDs() []FileID {
	ids := p.FileIDs()
	for position := 0; p.HasOriginal(position); position++ {
		ids = append(ids, FileID{position, Original})
	}
	return ids
}

// AllBytes is Bytes with any originals.
func (p *Post) AllBytes() int {
	total := p.Bytes()
	for position := 0; p.HasOriginal(position); position++ {
		total += p.Originals.Files[position].Bytes
	}
	return total
}

// MediaOf names where a file that the post has is kept.
func (p *Post) MediaOf(id FileID) string {
	if id.Rendition == Original && p.Originals != nil {
		return p.Originals.Media
	}
	return p.Media
}

// HasOutsideFiles reports whether any of the post's files went to a folder or a bucket.
func (p *Post) HasOutsideFiles() bool { return p.Media != InDatabase || p.Originals != nil }
