package blog

import (
	"crypto/sha256"
	"time"
)

// TokenLifetime is how long a token lasts unused.
const TokenLifetime = 366 * 24 * time.Hour

// TokenHash is all that is stored of a token's secret.
type TokenHash [sha256.Size]byte

// TokenID finds a stored token.
type TokenID struct {
	Login Login
	Hash  TokenHash
}

// Token is a stored sign-in.
type Token struct {
	TokenID
	Generation int64
	ExpiresAt  time.Time
}
