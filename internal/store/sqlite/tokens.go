package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// AddToken implements store.Tokens. It also clears out expired tokens, for want of a TTL.
func (s *Store) AddToken(ctx context.Context, token blog.Token) error {
	return s.exec(ctx, `
		DELETE FROM tokens WHERE expires_at < ?5;
		INSERT INTO tokens SELECT ?1, ?2, ?3, ?4 WHERE `+notDeleted+` ON CONFLICT DO NOTHING`,
		token.Login, token.Hash[:], token.Generation, token.ExpiresAt.UnixMilli(), time.Now().UnixMilli())
}

// ExtendToken implements store.Tokens.
func (s *Store) ExtendToken(ctx context.Context, token blog.Token) error {
	return s.exec(ctx, "UPDATE tokens SET expires_at = ? WHERE login = ? AND hash = ?", token.ExpiresAt.UnixMilli(), token.Login, token.Hash[:])
}

// Token implements store.Tokens.
func (s *Store) Token(ctx context.Context, id blog.TokenID) (blog.Token, bool, error) {
	scan := func(rows *sql.Rows) (blog.Token, error) {
		var generation, expiresAt int64
		err := rows.Scan(&generation, &expiresAt)
		return blog.Token{TokenID: id, Generation: generation, ExpiresAt: time.UnixMilli(expiresAt).UTC()}, err
	}
	return get(ctx, s, scan, "SELECT generation, expires_at FROM tokens WHERE login = ? AND hash = ?", id.Login, id.Hash[:])
}

// DeleteToken implements store.Tokens.
func (s *Store) DeleteToken(ctx context.Context, id blog.TokenID) error {
	return s.exec(ctx, "DELETE FROM tokens WHERE login = ? AND hash = ?", id.Login, id.Hash[:])
}
