package sqlite

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// AddListed implements store.Listings. An index of the posts stands in for pointers.
func (*Store) AddListed(context.Context, []blog.PostRef) error { return nil }

// RemoveListed implements store.Listings.
func (*Store) RemoveListed(context.Context, []blog.PostRef) error { return nil }

// Listed implements store.Listings.
func (s *Store) Listed(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
	end, values := within("ts", span)
	return list(ctx, s, scanRef, `SELECT login, ts FROM images INDEXED BY listed WHERE visibility = 'public' AND NOT deleted AND trashed_at = 0 AND uri = '' AND NOT held
		AND EXISTS (SELECT 1 FROM users WHERE users.login = images.login AND standing = 'active' AND NOT private)`+end, values...)
}
