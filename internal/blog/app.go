package blog

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// App is a program that has registered, so that people can let it use their accounts.
type App struct {
	ID            string
	Secret        SecretHash
	Name, Website string
	Redirects     []string
	Scopes        Scopes
	// ExpiresAt is zero once someone has connected the app.
	ExpiresAt time.Time
}

// Grant is a user's consent to an app. Its secret is first a code, which the app trades for a token.
type Grant struct {
	TokenID
	AppID, AppName string
	Scopes         Scopes
	// Generation is the user's TokenGeneration, so that whatever ends their tokens ends this too.
	Generation int64
	CreatedAt  time.Time
	// IsCode means that the secret is the code. Only then are Redirect and Challenge set.
	IsCode              bool
	Redirect, Challenge string
}

// CodeLifetime is how long an app has to trade its code.
const CodeLifetime = 10 * time.Minute

// Marker is how far a user's apps have read a timeline.
type Marker struct {
	Login    Login
	Timeline string
	// LastRead is an id as the app sent it.
	LastRead  string
	Version   int64
	UpdatedAt time.Time
}

// Upload is a picture that an app has sent ahead of its post. Its ID tells when.
type Upload struct {
	Login Login
	ID    PostID
	Format
	Alt, BlurHash string
	// Spare marks a picture of a deleted post, kept in case the app posts it again.
	Spare bool
	// Post is set once the picture is in one, at Position. Its bytes are then gone from here.
	Post     PostID
	Position int
}

// UploadLifetime is how long an Upload waits for its post.
const UploadLifetime = 3 * time.Hour

// Number stands for a login where only digits will do. It has 19 of them, and is below 2^63.
func (l Login) Number() int64 {
	const least, count = 1_000_000_000_000_000_000, 8_000_000_000_000_000_000
	hash := sha256.Sum256([]byte(l))
	return int64(least + binary.BigEndian.Uint64(hash[:])%count)
}
