package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

const (
	extendInterval = time.Hour
	maxTokenBytes  = 512
)

var errInvalidToken = blog.Errorf(blog.Unauthenticated, "the token is not valid, or has ended; sign in again")

// A token is its login in base64, a dot and a random secret.
func newToken(login blog.Login) string {
	return base64.RawURLEncoding.EncodeToString([]byte(login)) + "." + rand.Text()
}

func parseToken(token string) (id blog.TokenID, ok bool) {
	encoded, _, ok := strings.Cut(token, ".")
	if !ok || len(token) > maxTokenBytes {
		return id, false
	}
	login, err := base64.RawURLEncoding.DecodeString(encoded)
	id = blog.TokenID{Login: blog.Login(login), Hash: sha256.Sum256([]byte(token))}
	return id, err == nil && len(login) > 0 && blog.CheckText("login", string(login), blog.MaxLoginLength) == nil
}

func (s *Service) issueToken(ctx context.Context, user blog.User) (string, error) {
	token := newToken(user.Login)
	id, _ := parseToken(token)
	return token, s.config.Store.AddToken(ctx, blog.Token{
		TokenID:    id,
		Generation: user.TokenGeneration,
		ExpiresAt:  s.config.Now().Add(blog.TokenLifetime),
	})
}

// endTokens also ends a reset code, which is as good as a token.
func endTokens(user *blog.User) {
	user.TokenGeneration++
	user.SparedToken, user.ResetCode, user.ResetExpiresAt = blog.TokenHash{}, blog.SecretHash{}, time.Time{}
}

// Authenticate returns the active user whose token this is, and keeps the token alive.
func (s *Service) Authenticate(ctx context.Context, token string) (blog.User, error) {
	id, ok := parseToken(token)
	if !ok {
		return blog.User{}, errInvalidToken
	}
	user, stored, err := s.holderOf(ctx, id)
	if err != nil {
		return blog.User{}, err
	}
	if s.isDue(stored) {
		s.extend(ctx, id)
	}
	return user, nil
}

// CheckToken fails with blog.Unauthenticated for a token that has ended. It does not keep one alive.
func (s *Service) CheckToken(ctx context.Context, id blog.TokenID) error {
	_, _, err := s.holderOf(ctx, id)
	return err
}

func (s *Service) holderOf(ctx context.Context, id blog.TokenID) (blog.User, blog.Token, error) {
	stored, err := s.tokens.View(ctx).Get(ctx, id, func(ctx context.Context) (blog.Token, error) { return s.loadToken(ctx, id) })
	if err != nil {
		return blog.User{}, stored, err
	}
	user, err := s.Find(ctx, id.Login)
	if err != nil {
		return blog.User{}, stored, err
	}
	current := stored.Generation == user.TokenGeneration || id.Hash == user.SparedToken
	if !current || !user.IsActive() || !s.config.Now().Before(stored.ExpiresAt) {
		return blog.User{}, stored, errInvalidToken
	}
	return user, stored, nil
}

// loadToken fails for a missing token, so that made-up ones take no room in the cache.
func (s *Service) loadToken(ctx context.Context, id blog.TokenID) (blog.Token, error) {
	stored, found, err := s.config.Store.Token(ctx, id)
	if err != nil {
		return stored, err
	}
	if !found {
		return stored, errInvalidToken
	}
	return stored, nil
}

func (s *Service) isDue(token blog.Token) bool {
	return token.ExpiresAt.Sub(s.config.Now()) < blog.TokenLifetime-extendInterval
}

// extend writes once however many requests find the token due. A failure does
// not fail the request: the next one tries again.
func (s *Service) extend(ctx context.Context, id blog.TokenID) {
	ctx = context.WithoutCancel(ctx)
	_, err, _ := s.extensions.Do(string(id.Hash[:]), func() (any, error) {
		defer s.tokens.Invalidate(id)
		stored, found, err := s.config.Store.Token(ctx, id)
		if err != nil {
			return nil, err
		}
		if !found || !s.isDue(stored) {
			return nil, nil
		}
		stored.ExpiresAt = s.config.Now().Add(blog.TokenLifetime)
		return nil, s.config.Store.ExtendToken(ctx, stored)
	})
	if err != nil {
		s.config.Log.WarnContext(ctx, "could not extend a token", "error", err)
	}
}

// SignOut ends a token.
func (s *Service) SignOut(ctx context.Context, token string) error {
	id, ok := parseToken(token)
	if !ok {
		return errInvalidToken
	}
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.DeleteToken(ctx, id) },
		blog.Change{Kind: blog.TokenChanged, Login: id.Login, Token: id.Hash})
}
