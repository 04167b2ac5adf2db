package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// AddTag implements store.Tags.
func (s *Store) AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	return s.exec(ctx, "INSERT INTO tags SELECT ?2, ?3, ?1 WHERE "+notDeleted+" ON CONFLICT DO NOTHING", post.Author, tag, post.ID.SortKey())
}

// RemoveTag implements store.Tags.
func (s *Store) RemoveTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error {
	return s.exec(ctx, "DELETE FROM tags WHERE tag = ? AND ts = ? AND author = ?", tag, post.ID.SortKey(), post.Author)
}

// Tagged implements store.Tags.
func (s *Store) Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span, tag)
	return list(ctx, s, scanRef, "SELECT author, ts FROM tags WHERE tag = ?"+end, values...)
}

// Tags implements store.Tags.
func (s *Store) Tags(ctx context.Context, from blog.Tag, limit int) ([]blog.Tag, error) {
	return list(ctx, s, scanValue[blog.Tag], "SELECT DISTINCT tag FROM tags WHERE tag >= ? ORDER BY tag LIMIT ?", from, limit)
}
