package oauth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

const (
	// A person's own token starts with base64, which has no tilde.
	tokenPrefix    = "app~"
	ownTokenPrefix = "client~"
	maxSecretBytes = 512
)

var errInvalidToken = blog.Errorf(blog.Unauthenticated, "the app's access has ended; sign in again")

// IsAppToken tells an app's token from a person's own, by its look alone.
func IsAppToken(token string) bool { return strings.HasPrefix(token, tokenPrefix) }

// A code or a token is the prefix, its login in base64, a dot and a random secret.
func newSecret(login blog.Login) (string, blog.TokenID) {
	secret := tokenPrefix + base64.RawURLEncoding.EncodeToString([]byte(login)) + "." + rand.Text()
	return secret, blog.TokenID{Login: login, Hash: sha256.Sum256([]byte(secret))}
}

func parseSecret(secret string) (id blog.TokenID, ok bool) {
	if !IsAppToken(secret) || len(secret) > maxSecretBytes {
		return id, false
	}
	encoded, _, _ := strings.Cut(secret[len(tokenPrefix):], ".")
	login, err := base64.RawURLEncoding.DecodeString(encoded)
	id = blog.TokenID{Login: blog.Login(login), Hash: sha256.Sum256([]byte(secret))}
	return id, err == nil && len(login) > 0 && blog.CheckText("login", string(login), blog.MaxLoginLength) == nil
}

func (s *Service) isLive(grant blog.Grant, user blog.User) bool {
	return user.IsActive() && grant.Generation == user.TokenGeneration &&
		(!grant.IsCode || s.config.Now().Before(grant.CreatedAt.Add(blog.CodeLifetime)))
}

// Authenticate returns the active user for whom an app's token acts, and the grant, which must
// not be changed. That user is never an admin, so no service lets an app act or see as one.
func (s *Service) Authenticate(ctx context.Context, token string) (blog.User, *blog.Grant, error) {
	id, ok := parseSecret(token)
	if !ok {
		return blog.User{}, nil, errInvalidToken
	}
	grant, err := s.grants.View(ctx).Get(ctx, id, func(ctx context.Context) (*blog.Grant, error) {
		stored, found, err := s.config.Store.Grant(ctx, id)
		if err != nil {
			return nil, err
		}
		if !found || stored.IsCode {
			return nil, errInvalidToken // Made-up tokens take no room in the cache.
		}
		return &stored, nil
	})
	if err != nil {
		return blog.User{}, nil, err
	}
	user, err := s.config.Accounts.Find(ctx, id.Login)
	if err != nil {
		return blog.User{}, nil, err
	}
	if !s.isLive(*grant, user) {
		return blog.User{}, nil, errInvalidToken
	}
	user.Role = blog.Member
	return user, grant, nil
}

// Connections returns the grants whose tokens work for user, newest first.
func (s *Service) Connections(ctx context.Context, user blog.User) ([]blog.Grant, error) {
	grants, err := s.config.Store.Grants(ctx, user.Login)
	grants = slices.DeleteFunc(grants, func(grant blog.Grant) bool { return grant.IsCode || !s.isLive(grant, user) })
	slices.SortFunc(grants, func(a, b blog.Grant) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return grants, err
}

// Disconnect ends one of user's grants. Repeating it is harmless.
func (s *Service) Disconnect(ctx context.Context, user blog.Login, grant blog.TokenHash) error {
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error {
		_, err := s.config.Store.TakeGrant(ctx, blog.TokenID{Login: user, Hash: grant})
		return err
	}, blog.Change{Kind: blog.TokenChanged, Login: user, Token: grant})
}

// Revoke ends a token for whoever holds it. What is no app's token is left alone.
func (s *Service) Revoke(ctx context.Context, token string) error {
	id, ok := parseSecret(token)
	if !ok {
		return nil
	}
	// Anyone may call this, so a made-up token must cost no write.
	_, found, err := s.config.Store.Grant(ctx, id)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	return s.Disconnect(ctx, id.Login, id.Hash)
}

// OwnToken stands for an app alone. It opens no more than a stranger sees, so it is not stored.
func OwnToken(app blog.App) string {
	proof := sha256.Sum256(app.Secret[:])
	return ownTokenPrefix + app.ID + "." + hex.EncodeToString(proof[:16])
}

// IsOwnToken tells an OwnToken by its look alone.
func IsOwnToken(token string) bool { return strings.HasPrefix(token, ownTokenPrefix) }

// AppOf returns the app that holds a token, for a user or of its own.
func (s *Service) AppOf(ctx context.Context, token string) (blog.App, error) {
	if rest, isOwn := strings.CutPrefix(token, ownTokenPrefix); isOwn {
		id, _, _ := strings.Cut(rest, ".")
		app, err := s.App(ctx, id)
		if err != nil {
			return blog.App{}, err
		}
		if subtle.ConstantTimeCompare([]byte(token), []byte(OwnToken(app))) == 0 {
			return blog.App{}, errInvalidToken
		}
		return app, nil
	}
	_, grant, err := s.Authenticate(ctx, token)
	if err != nil {
		return blog.App{}, err
	}
	return s.App(ctx, grant.AppID)
}
