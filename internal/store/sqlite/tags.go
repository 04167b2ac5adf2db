package sqlite

import (
	"context"
	"database/sql"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// AddTag implements store.Tags.
func (s *Store) AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	return s.exec(ctx, "INSERT INTO tags SELECT ?2, ?3, ?1 WHERE "+notDeleted+" ON CONFLICT DO NOTHING", post.Author, tag, post.ID.SortKey())
}

// RemoveTag implements store.Tags.
func (s *Store) RemoveTag(ctx context.Context, tag blog.Tag, posts ...blog.PostRef) error {
	return outage(s.transact(ctx, essential, func(tx *sql.Tx) error {
		for _, post := range posts {
			if _, err := tx.ExecContext(ctx, "DELETE FROM tags WHERE tag = ? AND ts = ? AND author = ?", tag, post.ID.SortKey(), post.Author); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Tagged implements store.Tags.
func (s *Store) Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span, tag)
	return list(ctx, s, scanRef, "SELECT author, ts FROM tags WHERE tag = ?"+end, values...)
}

// Tags implements store.Tags.
func (s *Store) Tags(ctx context.Context, start blog.Tag, limit int) ([]blog.Tag, error) {
	return list(ctx, s, scanValue[blog.Tag], "SELECT DISTINCT tag FROM tags WHERE tag >= ? AND tag < ? ORDER BY tag LIMIT ?", start, store.PastAll(string(start)), limit)
}

// AllTags implements store.Tags.
func (s *Store) AllTags(ctx context.Context) iter.Seq2[blog.Tag, error] {
	return blog.Walk("", func(tag blog.Tag) blog.Tag { return tag }, func(after blog.Tag, limit int) ([]blog.Tag, error) {
		return list(ctx, s, scanValue[blog.Tag], "SELECT DISTINCT tag FROM tags WHERE tag > ? ORDER BY tag LIMIT ?", after, limit)
	})
}
