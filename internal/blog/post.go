package blog

import (
	"net/url"
	"strconv"
	"unsafe"
)

// InDatabase is the Media of a post whose bytes are stored beside it.
const InDatabase = "db"

// Post is everything about a post but its images' bytes. Posts that come from
// a feed are shared between readers and must not be changed.
type Post struct {
	ID      PostID
	Author  Login
	Caption string
	Images  []Image
	// Media names where the bytes are: InDatabase, or a folder's or bucket's URL.
	Media string
	// Originals is nil unless the uploads were kept. Remains keep it, as they keep Media.
	Originals *Originals
	// Deleted marks the remains of a post, which have no caption and no images.
	Deleted bool
	// Undone marks remains that an import took back, and may therefore post anew.
	Undone bool
	// Receipt holds the hashes of the Idempotency-Key that made the post, if any, and of what was sent.
	Receipt string
}

// Image describes one of a post's pictures.
type Image struct {
	Full      Format
	Thumbnail Format
	Alt       string
	BlurHash  string
}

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

// Size is about how much memory the post takes.
func (p *Post) Size() int {
	const stringSlack = 8 // for the allocator's rounding
	total := int(unsafe.Sizeof(*p)) + len(p.Caption) + len(p.Media) + len(p.Receipt) + 2*stringSlack + cap(p.Images)*int(unsafe.Sizeof(Image{}))
	for _, image := range p.Images {
		total += len(image.Alt) + len(image.BlurHash) + len(image.Full.ContentType) + len(image.Thumbnail.ContentType) + 4*stringSlack
	}
	if kept := p.Originals; kept != nil {
		total += int(unsafe.Sizeof(*kept)) + len(kept.Media) + cap(kept.Files)*(int(unsafe.Sizeof(OriginalFile{}))+2*stringSlack)
	}
	return total
}

// Alts lists the images' alt texts in order.
func (p *Post) Alts() []string {
	alts := make([]string, len(p.Images))
	for i, image := range p.Images {
		alts[i] = image.Alt
	}
	return alts
}

// Path is the root-relative URL at which a file of the post is served.
func (p *Post) Path(id FileID) string {
	suffix := ""
	if id.Rendition != Full {
		suffix = "/" + string(id.Rendition)
	}
	return "/images/" + url.PathEscape(string(p.Author)) + "/" + p.ID.String() + "/" + strconv.Itoa(id.Position) + suffix
}

// FileName is what an image is called when someone saves it. No other has the same.
func (p *Post) FileName(position int) string {
	return p.ID.String() + "-" + strconv.Itoa(position) + p.Images[position].Full.Extension()
}

// Edit is a change to a post's text. A nil field is left as it is.
type Edit struct {
	Caption *string
	Alts    []string
}

// Span selects up to Limit consecutive rows of one author, deleted ones
// included: the newest that are older than From or, if Ascending, the oldest
// that are newer. A zero From starts at the newest.
type Span struct {
	From      PostID
	Ascending bool
	Limit     int
}

// PostRef names a post.
type PostRef struct {
	Author Login
	ID     PostID
}

// Ref names the post.
func (p *Post) Ref() PostRef { return PostRef{Author: p.Author, ID: p.ID} }
