package cassandra

import (
	"github.com/gocql/gocql"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var postColumns = []string{
	"ts", "caption", "alts", "described", "deleted", "undone", "receipt", "visibility", "sensitive", "warning", "edited_at", "origin", "trashed_at", "held",
	"uri", "repost_of",
}

// readColumns adds those that only rows from before version 3 of the schema have.
var readColumns = append([]string{"pictures", "media", "originals"}, postColumns...)

// postRow is a row of images.
type postRow struct {
	Login      blog.Login
	ID         gocql.UUID `db:"ts"`
	Caption    string
	Alts       []string
	Described  described
	Deleted    bool
	Undone     bool
	Receipt    string
	Visibility string
	Sensitive  bool
	Warning    string
	EditedAt   int64
	Origin     origin
	TrashedAt  int64
	Held       bool
	URI        string `db:"uri"`
	RepostOf   string
	Pictures   []picture
	store.Placement
	// Written is read only before an edit.
	Written int64
}

func rowOfPost(post *blog.Post) postRow {
	return postRow{
		Login: post.Author, ID: timeUUID(post.ID), Caption: post.Caption, Alts: post.Alts(), Described: post.Images,
		Deleted: post.Deleted, Undone: post.Undone, Receipt: post.Receipt, Held: post.Held, URI: post.URI, RepostOf: store.RefText(post.RepostOf),
		Visibility: post.Visibility.String(), Sensitive: post.Sensitive, Warning: post.Warning,
		EditedAt: store.Milliseconds(post.EditedAt), Origin: origin(post.Origin), TrashedAt: store.Milliseconds(post.TrashedAt),
	}
}

// postBy takes the author, whom no query needs to select.
func (r postRow) postBy(author blog.Login) (blog.Post, error) {
	post := blog.Post{
		ID: blog.PostIDFromUUID(r.ID), Author: author, Caption: r.Caption, Deleted: r.Deleted, Undone: r.Undone, Receipt: r.Receipt, Held: r.Held,
		Visibility: store.Visibility(r.Visibility), Cover: blog.Cover{Sensitive: r.Sensitive, Warning: r.Warning},
		EditedAt: store.TimeOfMilliseconds(r.EditedAt), Origin: blog.Origin(r.Origin), TrashedAt: store.TimeOfMilliseconds(r.TrashedAt),
	}
	if r.Deleted {
		return post, nil
	}
	if post.URI, post.RepostOf = r.URI, store.Ref(r.RepostOf); post.RepostOf != nil {
		return post, nil
	}
	post.Images = r.Described
	if post.Images == nil {
		for _, older := range r.Pictures {
			post.Images = append(post.Images, blog.Image(older))
		}
	}
	return post, outage(store.Complete(post.Images, r.Alts, r.Placement))
}

// described is the text column of that name, which an older row lacks.
type described []blog.Image

func (d described) MarshalCQL(gocql.TypeInfo) ([]byte, error) {
	return []byte(store.EncodeImages(d)), nil
}

func (d *described) UnmarshalCQL(_ gocql.TypeInfo, data []byte) (err error) {
	if *d = nil; len(data) > 0 {
		*d, err = store.DecodeImages(data)
	}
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

// picture is the CQL type of that name, which only older rows have.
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

func (p *picture) UnmarshalUDT(name string, info gocql.TypeInfo, data []byte) error {
	if field := p.field(name); field != nil {
		return gocql.Unmarshal(info, data, field)
	}
	return nil
}
