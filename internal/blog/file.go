package blog

import (
	"net/url"
	"strconv"
)

// Format describes one stored image file.
type Format struct {
	ContentType   string
	Width, Height int
	Bytes         int
}

// Extension ends the name of such a file, as in ".jpg".
func (f Format) Extension() string { return extensions[f.ContentType] }

// Rendition is one of the sizes in which an image is stored.
type Rendition string

// The stored sizes. The values are part of the stored formats.
const (
	Full      Rendition = "full"
	Thumbnail Rendition = "thumbnail"
)

// FileID names one stored file within a post.
type FileID struct {
	Position  int
	Rendition Rendition
}

// File is one stored file of a post.
type File struct {
	FileID
	Data []byte
}

// FileIDs lists the files that the post shows.
func (p *Post) FileIDs() []FileID {
	ids := make([]FileID, 0, 2*len(p.Images))
	for position := range p.Images {
		ids = append(ids, FileID{position, Full}, FileID{position, Thumbnail})
	}
	return ids
}

// Format describes a file that the post has.
func (p *Post) Format(id FileID) Format {
	switch id.Rendition {
	case Thumbnail:
		return p.Images[id.Position].Thumbnail
	case Original:
		original := p.Originals.Files[id.Position]
		return Format{ContentType: original.ContentType, Bytes: original.Bytes}
	default:
		return p.Images[id.Position].Full
	}
}

// Bytes is the size of all the files that the post shows.
func (p *Post) Bytes() int {
	total := 0
	for _, image := range p.Images {
		total += image.Full.Bytes + image.Thumbnail.Bytes
	}
	return total
}

// Path is the root-relative URL at which a file of the post is served.
func (p PostRef) Path(id FileID) string {
	suffix := ""
	if id.Rendition != Full {
		suffix = "/" + string(id.Rendition)
	}
	return "/images/" + url.PathEscape(string(p.Author)) + "/" + p.ID.String() + "/" + strconv.Itoa(id.Position) + suffix
}

// Path is that of its Ref.
func (p *Post) Path(id FileID) string { return p.Ref().Path(id) }

// FileName is what an image is called when someone saves it. No other has the same.
func (p PostRef) FileName(position int, image Image) string {
	return p.ID.String() + "-" + strconv.Itoa(position) + image.Full.Extension()
}
