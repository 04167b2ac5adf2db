package sqlite

import (
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const postColumns = "login, ts, caption, alts, pictures, media, deleted, undone, receipt, originals, visibility, sensitive, warning, edited_at, origin"

// picture is the stored form of a blog.Image, whose own field names are free to change.
type picture struct {
	Full      format `json:"full"`
	Thumbnail format `json:"thumbnail"`
	BlurHash  string `json:"blurhash"`
}

type format struct {
	ContentType string `json:"content_type"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Bytes       int    `json:"bytes"`
}

// postValues returns postColumns.
func postValues(post *blog.Post) ([]any, error) {
	pictures := make([]picture, len(post.Images))
	for i, image := range post.Images {
		pictures[i] = picture{Full: format(image.Full), Thumbnail: format(image.Thumbnail), BlurHash: image.BlurHash}
	}
	altsJSON, altsErr := json.Marshal(post.Alts())
	picturesJSON, picturesErr := json.Marshal(pictures)
	values := []any{
		post.Author, post.ID.SortKey(), post.Caption, string(altsJSON), string(picturesJSON), post.Media, post.Deleted, post.Undone, post.Receipt, post.Originals.Encode(),
		post.Visibility.String(), post.Sensitive, post.Warning, store.Milliseconds(post.EditedAt), post.Origin.Encode(),
	}
	return values, errors.Join(altsErr, picturesErr)
}

func scanPost(rows *sql.Rows) (post blog.Post, err error) {
	var altsJSON, picturesJSON, originalsJSON, visibility, originJSON sql.RawBytes
	var editedAt int64
	if err := rows.Scan(&post.Author, (*idColumn)(&post.ID), &post.Caption, &altsJSON, &picturesJSON, &post.Media, &post.Deleted, &post.Undone, &post.Receipt, &originalsJSON,
		&visibility, &post.Sensitive, &post.Warning, &editedAt, &originJSON); err != nil {
		return post, err
	}
	post.Visibility, post.EditedAt = store.Visibility(string(visibility)), store.TimeOfMilliseconds(editedAt)
	if post.Origin, err = blog.DecodeOrigin(string(originJSON)); err != nil {
		return post, err
	}
	if post.Originals, err = blog.DecodeOriginals(string(originalsJSON)); err != nil {
		return post, err
	}
	var alts []string
	var pictures []picture
	if err := errors.Join(json.Unmarshal(altsJSON, &alts), json.Unmarshal(picturesJSON, &pictures)); err != nil {
		return post, err
	}
	if len(alts) != len(pictures) {
		return post, errors.New("a row of images is malformed")
	}
	for i, p := range pictures {
		post.Images = append(post.Images, blog.Image{Full: blog.Format(p.Full), Thumbnail: blog.Format(p.Thumbnail), Alt: alts[i], BlurHash: p.BlurHash})
	}
	return post, nil
}
