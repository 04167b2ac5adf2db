package cassandra

import (
	"context"
	"time"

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

// AddToken implements store.Tokens.
func (s *Store) AddToken(ctx context.Context, token blog.Token) error {
	return s.write(ctx, insertToken, token.Login, token.Hash[:], token.Generation, token.ExpiresAt, time.Now().UnixMicro())
}

// ExtendToken implements store.Tokens. The whole row is written again, for its TTL.
func (s *Store) ExtendToken(ctx context.Context, token blog.Token) error {
	return s.AddToken(ctx, token)
}

// Token implements store.Tokens.
func (s *Store) Token(ctx context.Context, id blog.TokenID) (token blog.Token, found bool, err error) {
	token.TokenID = id
	found, err = s.get(ctx, selectToken, []any{string(id.Login), id.Hash[:]}, &token.Generation, &token.ExpiresAt)
	return token, found, err
}

// DeleteToken implements store.Tokens.
func (s *Store) DeleteToken(ctx context.Context, id blog.TokenID) error {
	return s.write(ctx, deleteToken, deletedForGood, id.Login, id.Hash[:])
}
