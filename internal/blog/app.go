package blog

import (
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
