package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// AddPost implements store.Posts.
func (s *Store) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	values, err := postValues(post)
	if err != nil {
		return err
	}
	size := 0
	for _, file := range files {
		size += len(file.Data)
	}
	return outage(s.transact(ctx, withPictures(size), func(tx *sql.Tx) error {
		added, err := changedRows(tx.ExecContext(ctx,
			"INSERT INTO images ("+postColumns+") SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19 WHERE "+notDeleted+" ON CONFLICT DO NOTHING", values...))
		if !added {
			return err
		}
		for _, row := range store.FileRows(files) {
			_, err := tx.ExecContext(ctx, "INSERT INTO image_data VALUES (?, ?, ?, ?, ?)",
				post.Author, post.ID.SortKey(), row.Position, row.Rendition, row.Data)
			if err != nil {
				return err
			}
		}
		if store.VoidsCheckpoint(post.ID) {
			return voidCheckpoint(ctx, tx, post.Author)
		}
		return nil
	}))
}

const selectPosts = "SELECT " + postColumns + " FROM images WHERE login = ? "

// Post implements store.Posts.
func (s *Store) Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error) {
	return get(ctx, s, scanPost, selectPosts+"AND ts = ?", author, id.SortKey())
}

// Posts implements store.Posts.
func (s *Store) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	if span.From.IsZero() {
		return list(ctx, s, scanPost, selectPosts+"ORDER BY ts DESC LIMIT ?", author, span.Limit)
	}
	query := selectPosts + "AND ts < ? ORDER BY ts DESC LIMIT ?"
	if span.Ascending {
		query = selectPosts + "AND ts > ? ORDER BY ts LIMIT ?"
	}
	return list(ctx, s, scanPost, query, author, span.From.SortKey(), span.Limit)
}

// EditPost implements store.Posts.
func (s *Store) EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error {
	columns := store.EditedColumns(edit)
	if edit.Alts != nil {
		alts, err := json.Marshal(edit.Alts)
		if err != nil {
			return err
		}
		columns["alts"] = string(alts)
	}
	if edit.Images != nil {
		columns["pictures"] = store.EncodeImages(edit.Images)
	}
	if len(columns) == 0 {
		return nil
	}
	var assignments []string
	var values []any
	for column, value := range columns {
		assignments, values = append(assignments, column+" = ?"), append(values, value)
	}
	return s.changePost(ctx, author, "UPDATE images SET "+strings.Join(assignments, ", ")+" WHERE login = ? AND ts = ? AND NOT deleted", append(values, author, id.SortKey())...)
}

// WidenPost implements store.Posts.
func (s *Store) WidenPost(ctx context.Context, author blog.Login, id blog.PostID, asked blog.Visibility) error {
	post, _, err := s.Post(ctx, author, id)
	if err != nil {
		return err
	}
	return s.changePost(ctx, author, "UPDATE images SET visibility = ? WHERE login = ? AND ts = ? AND visibility = ? AND origin = ?",
		post.Widened(asked).String(), author, id.SortKey(), post.Visibility.String(), post.Origin.Encode())
}

// ReleasePost implements store.Posts.
func (s *Store) ReleasePost(ctx context.Context, post *blog.Post) error {
	return s.changePost(ctx, post.Author, "UPDATE images SET held = FALSE WHERE login = ? AND ts = ? AND visibility = ? AND edited_at = ?",
		post.Author, post.ID.SortKey(), post.Visibility.String(), store.Milliseconds(post.EditedAt))
}

const deletePost = `
	UPDATE images SET caption = '', warning = '', alts = '[]', pictures = '[]', uri = '', repost_of = '', deleted = TRUE, undone = undone OR ?3
	WHERE login = ?1 AND ts = ?2;
	DELETE FROM image_data WHERE login = ?1 AND ts = ?2`

// DeletePost implements store.Posts.
func (s *Store) DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.changePost(ctx, author, deletePost, author, id.SortKey(), false)
}

// UndoPost implements store.Posts.
func (s *Store) UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.changePost(ctx, author, deletePost, author, id.SortKey(), true)
}

// DescribePost implements store.Posts.
func (s *Store) DescribePost(ctx context.Context, post *blog.Post) error {
	return s.add(ctx, ordinary, "UPDATE images SET pictures = ? WHERE login = ? AND ts = ? AND NOT deleted AND pictures ->> '$[0].full.sum' IS NULL",
		store.EncodeImages(post.Images), post.Author, post.ID.SortKey())
}

// OldestTrashed implements store.Posts.
func (s *Store) OldestTrashed(ctx context.Context) (blog.PostRef, bool, error) {
	scan := func(rows *sql.Rows) (post blog.PostRef, err error) {
		err = rows.Scan(&post.Author, (*idColumn)(&post.ID))
		return post, err
	}
	return get(ctx, s, scan, "SELECT login, ts FROM images WHERE trashed_at > 0 AND NOT deleted ORDER BY trashed_at LIMIT 1")
}

// File implements store.Posts.
func (s *Store) File(ctx context.Context, post blog.PostRef, file blog.FileID, part blog.Range) ([]byte, error) {
	return store.ReadFile(file.Rendition, part, func(first, last string) ([][]byte, error) {
		return list(ctx, s, scanValue[[]byte], "SELECT data FROM image_data WHERE login = ? AND ts = ? AND position = ? AND rendition BETWEEN ? AND ? ORDER BY rendition",
			post.Author, post.ID.SortKey(), file.Position, first, last)
	})
}
