package sqlite

import (
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const postColumns = "login, ts, caption, alts, pictures, media, originals, deleted, undone, receipt, visibility, sensitive, warning, edited_at, origin, trashed_at, held, uri, repost_of"

// postValues returns postColumns. Only older rows use media and originals.
func postValues(post *blog.Post) ([]any, error) {
	alts, err := json.Marshal(post.Alts())
	return []any{
		post.Author, post.ID.SortKey(), post.Caption, string(alts), store.EncodeImages(post.Images), "", "", post.Deleted, post.Undone, post.Receipt,
		post.Visibility.String(), post.Sensitive, post.Warning, store.Milliseconds(post.EditedAt), post.Origin.Encode(), store.Milliseconds(post.TrashedAt), post.Held,
		post.URI, store.RefText(post.RepostOf),
	}, err
}

func scanPost(rows *sql.Rows) (post blog.Post, err error) {
	var altsJSON, picturesJSON, visibility, originJSON, repostOf sql.RawBytes
	var older store.Placement
	var editedAt, trashedAt int64
	if err := rows.Scan(&post.Author, (*idColumn)(&post.ID), &post.Caption, &altsJSON, &picturesJSON, &older.Media, &older.Originals, &post.Deleted, &post.Undone, &post.Receipt,
		&visibility, &post.Sensitive, &post.Warning, &editedAt, &originJSON, &trashedAt, &post.Held, &post.URI, &repostOf); err != nil {
		return post, err
	}
	post.Visibility, post.EditedAt, post.TrashedAt = store.Visibility(string(visibility)), store.TimeOfMilliseconds(editedAt), store.TimeOfMilliseconds(trashedAt)
	if post.Origin, err = blog.DecodeOrigin(string(originJSON)); err != nil {
		return post, err
	}
	if post.RepostOf = store.Ref(string(repostOf)); post.Deleted || post.RepostOf != nil {
		return post, nil
	}
	var alts []string
	if err := json.Unmarshal(altsJSON, &alts); err != nil {
		return post, err
	}
	if post.Images, err = store.DecodeImages(picturesJSON); err != nil {
		return post, err
	}
	if len(alts) != len(post.Images) {
		return post, errors.New("a row of images is malformed")
	}
	return post, store.Complete(post.Images, alts, older)
}
