package backup

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

var postSection = section{blank: func() record { return &postRecord{} }, dump: dumpPosts}

// postRecord carries each image's full size and thumbnail, then any originals, any large sizes, any clips, and the clips of Live Photos as they were sent.
type postRecord struct {
	Author     blog.Login      `json:"author"`
	ID         blog.PostID     `json:"id"`
	Deleted    bool            `json:"deleted,omitzero"`
	Undone     bool            `json:"undone,omitzero"`
	Caption    string          `json:"caption,omitzero"`
	Visibility blog.Visibility `json:"visibility,omitzero"`
	blog.Cover
	EditedAt  time.Time   `json:"edited_at,omitzero"`
	TrashedAt time.Time   `json:"trashed_at,omitzero"`
	Held      bool        `json:"held,omitzero"`
	Origin    blog.Origin `json:"origin,omitzero"`
	// URI is that of a post from another server, whose images have a Source and no files.
	URI string `json:"uri,omitzero"`
	// RepostOf makes the record a repost, which has nothing but its author and its id.
	RepostOf *blog.PostRef `json:"repost_of,omitzero"`
	Images   []imageRecord `json:"images,omitzero"`
	// Originals is empty, or has one for each image, which has no bytes if the image has no such file.
	Originals []fileRecord `json:"originals,omitzero"`
	// Vanished says that the post was deleted while its files were being written.
	Vanished bool `json:"vanished,omitzero"`

	// source is set for writing, and files once it has been read.
	source *postSource
	files  []*io.SectionReader
}

type imageRecord struct {
	Full      fileRecord `json:"full"`
	Thumbnail fileRecord `json:"thumbnail"`
	Large     fileRecord `json:"large,omitzero"`
	Clip      clipRecord `json:"clip,omitzero"`
	// Unchanged says that Full is the original too.
	Unchanged bool                `json:"unchanged,omitzero"`
	Still     bool                `json:"still,omitzero"`
	Details   blog.EncodedDetails `json:"details,omitzero"`
	Alt       string              `json:"alt,omitzero"`
	BlurHash  string              `json:"blurhash"`
	Source    string              `json:"source,omitzero"`
}

type clipRecord struct {
	Video   fileRecord `json:"video"`
	Seconds float32    `json:"seconds"`
	Live    bool       `json:"live,omitzero"`
	Motion  fileRecord `json:"motion,omitzero"`
}

type fileRecord struct {
	blog.Format
	// Lost says that the site could not give the file, and that its bytes here are only filling.
	Lost bool `json:"lost,omitzero"`
}

func recordOfPost(post *blog.Post) *postRecord {
	r := &postRecord{
		Author: post.Author, ID: post.ID, Caption: post.Caption, URI: post.URI, RepostOf: post.RepostOf,
		Visibility: post.Visibility, Cover: post.Cover, EditedAt: post.EditedAt, TrashedAt: post.TrashedAt, Origin: post.Origin, Held: post.Held,
	}
	for position, image := range post.Images {
		r.Images = append(r.Images, imageRecord{
			Full: fileRecord{Format: image.Full}, Thumbnail: fileRecord{Format: image.Thumbnail}, Large: fileRecord{Format: image.Large},
			Clip:      clipRecord{Video: fileRecord{Format: image.Clip.Video}, Seconds: image.Clip.Seconds, Live: image.Clip.Live, Motion: fileRecord{Format: image.Clip.Motion}},
			Unchanged: image.IsUnchanged(), Still: image.Still, Details: image.Details, Alt: image.Alt, BlurHash: image.BlurHash, Source: image.Source,
		})
		if !image.Stores(blog.Original) {
			continue
		}
		if r.Originals == nil {
			r.Originals = make([]fileRecord, len(post.Images))
		}
		r.Originals[position].Format = image.Original
	}
	return r
}

func (r *postRecord) post() *blog.Post {
	post := &blog.Post{
		Author: r.Author, ID: r.ID, Caption: r.Caption, URI: r.URI,
		Visibility: r.Visibility, Cover: r.Cover, EditedAt: r.EditedAt, TrashedAt: r.TrashedAt, Origin: r.Origin, Held: r.Held,
	}
	for position, kept := range r.Images {
		image := blog.Image{
			Full: kept.Full.Format, Thumbnail: kept.Thumbnail.Format, Large: kept.Large.Format,
			Clip:  blog.Clip{Video: kept.Clip.Video.Format, Seconds: kept.Clip.Seconds, Live: kept.Clip.Live, Motion: kept.Clip.Motion.Format},
			Still: kept.Still, Details: kept.Details.Decode().Encode(), Alt: kept.Alt, BlurHash: kept.BlurHash, Source: kept.Source,
		}
		if kept.Unchanged {
			image.Original = image.Full
		} else if r.Originals != nil {
			image.Original = r.Originals[position].Format
		}
		post.Images = append(post.Images, image)
	}
	return post
}

// carriedFile is one of a record's files. Changing it changes the record.
type carriedFile struct {
	id blog.FileID
	*fileRecord
}

func (r *postRecord) carried() (files []carriedFile) {
	add := func(position int, rendition blog.Rendition, file *fileRecord) {
		if file.Bytes != 0 {
			files = append(files, carriedFile{blog.FileID{Position: position, Rendition: rendition}, file})
		}
	}
	for i := range r.Images {
		add(i, blog.Full, &r.Images[i].Full)
		add(i, blog.Thumbnail, &r.Images[i].Thumbnail)
	}
	for i := range r.Originals {
		add(i, blog.Original, &r.Originals[i])
	}
	for i := range r.Images {
		add(i, blog.Large, &r.Images[i].Large)
	}
	for i := range r.Images {
		add(i, blog.Video, &r.Images[i].Clip.Video)
	}
	for i := range r.Images {
		add(i, blog.Motion, &r.Images[i].Clip.Motion)
	}
	return files
}

func (*postRecord) kind() string                         { return "post" }
func (r *postRecord) ref() blog.PostRef                  { return blog.PostRef{Author: r.Author, ID: r.ID} }
func (r *postRecord) setFiles(files []*io.SectionReader) { r.files = files }

func (r *postRecord) users() []blog.Login {
	if r.RepostOf != nil {
		return []blog.Login{r.Author, r.RepostOf.Author}
	}
	return []blog.Login{r.Author}
}

func (r *postRecord) sizes() (sizes []int) {
	for _, file := range r.carried() {
		sizes = append(sizes, file.Bytes)
	}
	return sizes
}

// maxClipBytes is far above any site's setting, and keeps the sum of a post's sizes within an int64.
const maxClipBytes = math.MaxInt >> 8

func (r *postRecord) check() error {
	if r.ID.IsZero() || (r.Deleted || r.RepostOf != nil) != (len(r.Images) == 0) || len(r.Images) > blog.MaxImages {
		return fmt.Errorf("a post needs an id and, unless it is deleted or a repost, 1 to %d images", blog.MaxImages)
	}
	if r.Originals != nil && len(r.Originals) != len(r.Images) {
		return errors.New("a post's originals are one for each image")
	}
	for _, image := range r.Images {
		if clip := image.Clip; clip != (clipRecord{}) && (clip.Seconds <= 0 || clip.Video.Bytes <= 0 || clip.Video.ContentType != "video/mp4") {
			return errors.New("a clip is an MP4 file of some length")
		}
	}
	for _, file := range r.carried() {
		most := blog.MaxUploadBytes
		if file.IsVideo() {
			most = maxClipBytes
		}
		if file.id.Rendition == blog.Full || file.id.Rendition == blog.Thumbnail {
			most = blog.MaxPostBytes
		}
		if file.Bytes < 0 || file.Bytes > most || file.id.Rendition.IsOriginal() && file.Extension() == "" {
			return fmt.Errorf("a post's %s files are pictures of up to %d MiB", file.id.Rendition, most>>20)
		}
	}
	return nil
}
