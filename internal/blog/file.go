package blog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Format describes one stored image file. Its JSON is part of the stored formats.
type Format struct {
	ContentType string   `json:"content_type"`
	Width       int      `json:"width"`
	Height      int      `json:"height"`
	Bytes       int      `json:"bytes"`
	Sum         Checksum `json:"sum,omitzero"`
}

var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp",
	"image/heic": ".heic", "image/avif": ".avif", "image/bmp": ".bmp", "image/tiff": ".tif",
	"video/mp4": ".mp4", "video/quicktime": ".mov", "video/webm": ".webm",
}

// Extension ends the name of such a file, as in ".jpg".
func (f Format) Extension() string { return extensions[f.ContentType] }

// IsVideo reports whether the file is a clip.
func (f Format) IsVideo() bool { return strings.HasPrefix(f.ContentType, "video/") }

// Admits reports whether a file with this checksum may be the one described.
func (f Format) Admits(sum Checksum) bool { return f.Sum.IsZero() || f.Sum == sum }

// Rendition is one of the forms in which an image is kept.
type Rendition string

// The values are part of the API and the stored formats.
const (
	Thumbnail Rendition = "thumbnail"
	Medium    Rendition = "medium"
	Full      Rendition = "full"
	Large     Rendition = "large"
	// Portable is a JPEG that is made for other servers, where they would refuse Full.
	Portable Rendition = "portable"
	// Original is the upload as it was sent. It may hold a location, so it is for its author alone.
	Original Rendition = "original"
	// Video and Motion are those of a Clip.
	Video  Rendition = "video"
	Motion Rendition = "motion"
)

// IsOriginal reports whether the file is as it was sent.
func (r Rendition) IsOriginal() bool { return r == Original || r == Motion }

// Renditions lists them all, the most private first.
var Renditions = []Rendition{Original, Motion, Video, Large, Full, Portable, Medium, Thumbnail}

// These are the causes when a store answers, but not with the file that a post describes.
var (
	ErrMissing = errors.New("missing")
	ErrDamaged = errors.New("damaged")
)

// IsLost reports whether an error says that a file is missing or damaged, which no retry cures.
func IsLost(err error) bool { return errors.Is(err, ErrMissing) || errors.Is(err, ErrDamaged) }

// MediaError is the failure of a folder or a bucket to take a file.
type MediaError struct {
	Media string
	Err   error
}

func (e MediaError) Error() string { return e.Err.Error() }
func (e MediaError) Unwrap() error { return e.Err }

// FileID names one file within a post.
type FileID struct {
	Position  int
	Rendition Rendition
}

// File is the content of one of a post's files.
type File struct {
	FileID
	Data []byte
	// Open stands in for Data if the file is too large to hold.
	Open func() io.Reader
}

// Reader returns the content from its start.
func (f File) Reader() io.Reader {
	if f.Open != nil {
		return f.Open()
	}
	return bytes.NewReader(f.Data)
}

// FileIDs lists the files that were stored with the post, and cannot be made again.
// Their order is part of the backup format.
func (p *Post) FileIDs() (ids []FileID) {
	for position := range p.Images {
		if !p.Images[position].IsRemote() {
			ids = append(ids, FileID{position, Full}, FileID{position, Thumbnail})
		}
	}
	for _, rendition := range []Rendition{Original, Large, Video, Motion} {
		for position := range p.Images {
			if p.Images[position].Stores(rendition) {
				ids = append(ids, FileID{position, rendition})
			}
		}
	}
	return ids
}

// Format describes a file that the post has.
func (p *Post) Format(id FileID) Format { return *p.Images[id.Position].Format(id.Rendition) }

// MediaOf names the store of a file that the post has.
func (p *Post) MediaOf(id FileID) string { return p.Images[id.Position].MediaOf(id.Rendition) }

// Bytes is the size of the post's images, thumbnails and clips.
func (p *Post) Bytes() int {
	total := 0
	for i := range p.Images {
		total += p.Images[i].Full.Bytes + p.Images[i].Thumbnail.Bytes + p.Images[i].Clip.Video.Bytes
	}
	return total
}

// QuotaBytes is Bytes with the originals.
func (p *Post) QuotaBytes() int {
	total := p.Bytes()
	for i := range p.Images {
		total += p.Images[i].Clip.Motion.Bytes
		if p.Images[i].Stores(Original) {
			total += p.Images[i].Original.Bytes
		}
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

// FileName is what an image's file is called when someone saves it. No other has the same.
func (p PostRef) FileName(position int, file Format) string {
	return p.ID.String() + "-" + strconv.Itoa(position) + file.Extension()
}

// Damage is a stored file that cannot be read as it was written.
type Damage struct {
	Post PostRef
	FileID
	Cause error
}

func (d Damage) String() string {
	problem := "cannot be read (" + d.Cause.Error() + ")"
	if errors.Is(d.Cause, ErrMissing) {
		problem = "is missing"
	} else if errors.Is(d.Cause, ErrDamaged) {
		problem = "is damaged"
	}
	return fmt.Sprintf("post %s of %q: the %s file of picture %d %s", d.Post.ID, d.Post.Author, d.Rendition, d.Position+1, problem)
}

// Range is a part of a file. Its Length is over zero.
type Range struct{ Offset, Length int64 }

// Object describes a file in a store other than the database.
type Object struct {
	// Size is negative if the store does not say.
	Size     int64
	Modified time.Time
}
