package cassandra

import (
	"context"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	tokensTable = table.New(table.Metadata{
		Name:    "tokens",
		Columns: []string{"login", "hash", "generation", "expires_at"},
		PartKey: []string{"login"},
		SortKey: []string{"hash"},
	})

	insertToken = cql(tokensTable.InsertBuilder().TTL(blog.TokenLifetime).TimestampNamed("at").ToCql())
	selectToken = cql(tokensTable.Get("generation", "expires_at"))
	deleteToken = cql(tokensTable.DeleteBuilder().TimestampNamed("at").ToCql())
)

type tokenRow struct {
	Login      blog.Login
	Hash       []byte
	Generation int64
	ExpiresAt  time.Time
}

func keyOfToken(id blog.TokenID) tokenRow { return tokenRow{Login: id.Login, Hash: id.Hash[:]} }

// AddToken implements store.Tokens.
func (s *Store) AddToken(ctx context.Context, token blog.Token) error {
	row := tokenRow{Login: token.Login, Hash: token.Hash[:], Generation: token.Generation, ExpiresAt: token.ExpiresAt}
	return s.write(ctx, insertToken.withRow(row, qb.M{"at": time.Now().UnixMicro()}))
}

// ExtendToken implements store.Tokens. The whole row is written again, for its TTL.
func (s *Store) ExtendToken(ctx context.Context, token blog.Token) error {
	return s.AddToken(ctx, token)
}

// Token implements store.Tokens.
func (s *Store) Token(ctx context.Context, id blog.TokenID) (blog.Token, bool, error) {
	row, found, err := get[tokenRow](ctx, s, selectToken.withRow(keyOfToken(id), nil))
	return blog.Token{TokenID: id, Generation: row.Generation, ExpiresAt: row.ExpiresAt}, found, err
}

// DeleteToken implements store.Tokens.
func (s *Store) DeleteToken(ctx context.Context, id blog.TokenID) error {
	return s.write(ctx, deleteToken.withRow(keyOfToken(id), qb.M{"at": deletedForGood}))
}
