package cassandra

import (
	"github.com/gocql/gocql"

	"github.com/img2web/img2web/internal/blog"
)

var postColumns = []string{"ts", "caption", "alts", "pictures", "media", "deleted"}

// postValues returns the author, then postColumns.
func postValues(post *blog.Post) []any {
	pictures := make([]picture, len(post.Images))
	for i, image := range post.Images {
		pictures[i] = picture(image)
	}
	return []any{post.Author, gocql.UUID(post.ID.UUID()), post.Caption, post.Alts(), pictures, post.Media, post.Deleted}
}

// postRow receives postColumns.
type postRow struct {
	id       gocql.UUID
	caption  string
	alts     []string
	pictures []picture
	media    string
	deleted  bool
}

func (r *postRow) columns() []any {
	return []any{&r.id, &r.caption, &r.alts, &r.pictures, &r.media, &r.deleted}
}

func (r *postRow) post(author blog.Login) blog.Post {
	post := blog.Post{ID: blog.PostIDFromUUID(r.id), Author: author, Caption: r.caption, Media: r.media, Deleted: r.deleted}
	for i, described := range r.pictures {
		if i < len(r.alts) {
			described.Alt = r.alts[i]
		}
		post.Images = append(post.Images, blog.Image(described))
	}
	return post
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
