package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// SetHeld implements store.Held. An index of the posts stands in for pointers.
func (*Store) SetHeld(context.Context, blog.PostRef, bool) error { return nil }

// HeldPosts implements store.Held.
func (s *Store) HeldPosts(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span)
	return list(ctx, s, scanRef, `SELECT login, ts FROM images INDEXED BY held WHERE held AND NOT deleted AND visibility != 'me' AND trashed_at = 0
		AND EXISTS (SELECT 1 FROM users WHERE users.login = images.login AND standing = 'active')`+end, values...)
}
