package blog

import (
	"crypto/sha256"
)

// SecretHash is all that is stored of a code or a gateway's id. The zero value is none.
type SecretHash [sha256.Size]byte

// HashSecret returns the hash of a secret.
func HashSecret(secret string) SecretHash { return sha256.Sum256([]byte(secret)) }
