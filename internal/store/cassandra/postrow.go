package cassandra

import (
	"github.com/gocql/gocql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var postColumns = []string{
	"ts", "caption", "alts", "pictures", "media", "deleted", "undone", "receipt", "originals", "visibility", "sensitive", "warning", "edited_at", "origin",
}

// postRow is a row of images.
type postRow struct {
	Login      blog.Login
	ID         gocql.UUID `db:"ts"`
	Caption    string
	Alts       []string
	Pictures   []picture
	Media      string
	Deleted    bool
	Undone     bool
	Receipt    string
	Originals  originals
	Visibility string
	Sensitive  bool
	Warning    string
	EditedAt   int64
	Origin     origin
	// Written is read only before an edit.
	Written int64
}

func rowOfPost(post *blog.Post) postRow {
	pictures := make([]picture, len(post.Images))
	for i, image := range post.Images {
		pictures[i] = picture(image)
	}
	return postRow{
		Login: post.Author, ID: timeUUID(post.ID), Caption: post.Caption, Alts: post.Alts(), Pictures: pictures,
		Media: post.Media, Deleted: post.Deleted, Undone: post.Undone, Receipt: post.Receipt, Originals: originals{post.Originals},
		Visibility: post.Visibility.String(), Sensitive: post.Sensitive, Warning: post.Warning,
		EditedAt: store.Milliseconds(post.EditedAt), Origin: origin(post.Origin),
	}
}

// postBy takes the author, whom no query needs to select.
func (r postRow) postBy(author blog.Login) blog.Post {
	post := blog.Post{
		ID: blog.PostIDFromUUID(r.ID), Author: author, Caption: r.Caption,
		Media: r.Media, Deleted: r.Deleted, Undone: r.Undone, Receipt: r.Receipt, Originals: r.Originals.kept,
		Visibility: store.Visibility(r.Visibility), Cover: blog.Cover{Sensitive: r.Sensitive, Warning: r.Warning},
		EditedAt: store.TimeOfMilliseconds(r.EditedAt), Origin: blog.Origin(r.Origin),
	}
	for i, described := range r.Pictures {
		if i < len(r.Alts) {
			described.Alt = r.Alts[i]
		}
		post.Images = append(post.Images, blog.Image(described))
	}
	return post
}

// originals is the text column of that name.
type originals struct{ kept *blog.Originals }

func (o originals) MarshalCQL(gocql.TypeInfo) ([]byte, error) {
	return append([]byte{}, o.kept.Encode()...), nil // Never nil, which would write a tombstone.
}

func (o *originals) UnmarshalCQL(_ gocql.TypeInfo, data []byte) (err error) {
	o.kept, err = blog.DecodeOriginals(string(data))
	return err
}

// origin is the text column of that name.
type origin blog.Origin

func (o origin) MarshalCQL(gocql.TypeInfo) ([]byte, error) {
	return append([]byte{}, blog.Origin(o).Encode()...), nil
}

func (o *origin) UnmarshalCQL(_ gocql.TypeInfo, data []byte) error {
	decoded, err := blog.DecodeOrigin(string(data))
	*o = origin(decoded)
	return err
}

// picture is the CQL type of that name. Alt text has a column of its own, so
// that an edit leaves the rest alone.
type picture blog.Image

// field returns nil for a field that a later schema added.
func (p *picture) field(name string) any {
	switch name {
	case "content_type":
		return &p.Full.ContentType
	case "width":
		return &p.Full.Width
	case "height":
		return &p.Full.Height
	case "bytes":
		return &p.Full.Bytes
	case "thumbnail_content_type":
		return &p.Thumbnail.ContentType
	case "thumbnail_width":
		return &p.Thumbnail.Width
	case "thumbnail_height":
		return &p.Thumbnail.Height
	case "thumbnail_bytes":
		return &p.Thumbnail.Bytes
	case "blurhash":
		return &p.BlurHash
	}
	return nil
}

func (p picture) MarshalUDT(name string, info gocql.TypeInfo) ([]byte, error) {
	if field := p.field(name); field != nil {
		return gocql.Marshal(info, field)
	}
	return nil, nil
}

func (p *picture) UnmarshalUDT(name string, info gocql.TypeInfo, data []byte) error {
	if field := p.field(name); field != nil {
		return gocql.Unmarshal(info, data, field)
	}
	return nil
}
