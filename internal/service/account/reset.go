package account

import (
	"context"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// ResetLifetime is how long a reset code is good for.
const ResetLifetime = 24 * time.Hour

var errBadReset = blog.Errorf(blog.Forbidden, "this reset link is used, has expired or was mistyped; ask an admin for a new one")

// OfferReset lets an admin make a code with which someone below them sets a new password. It ends any earlier code.
func (s *Service) OfferReset(ctx context.Context, actor blog.User, login blog.Login) (code string, err error) {
	if err := actor.CheckAdmin(); err != nil {
		return "", err
	}
	meant, err := s.Get(ctx, login, blog.NotFound)
	if err != nil {
		return "", err
	}
	// Like a token, the code says whose it is, so it needs no table.
	code = newToken(meant.Login)
	offer := func(user *blog.User) {
		user.ResetCode, user.ResetExpiresAt = blog.HashSecret(code), s.config.Now().Add(ResetLifetime)
	}
	if isInPerson(actor, meant) {
		if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.ResetOffered, Subject: meant.Login}); err != nil {
			return "", err
		}
		_, err = s.updateExisting(ctx, meant.Login, offer)
		return code, err
	}
	if err := s.overrule(ctx, actor, meant, blog.Act{Action: blog.ResetOffered}); err != nil {
		return "", err
	}
	return code, s.updateBelow(ctx, actor, meant.Login, offer)
}

// CheckReset returns the login whose password a code would set.
func (s *Service) CheckReset(ctx context.Context, code string) (blog.Login, error) {
	id, ok := parseToken(strings.TrimSpace(code))
	if !ok {
		return "", errBadReset
	}
	user, err := s.config.Store.User(ctx, id.Login)
	if err != nil {
		return "", err
	}
	return user.Login, s.checkResetCode(user, code)
}

func (s *Service) checkResetCode(user blog.User, code string) error {
	if !user.IsActive() || user.ResetCode != blog.HashSecret(strings.TrimSpace(code)) || !s.config.Now().Before(user.ResetExpiresAt) {
		return errBadReset
	}
	return nil
}

// Reset spends a code on a new password, ends all the user's tokens and returns a new one.
func (s *Service) Reset(ctx context.Context, code, newPassword string) (login blog.Login, token string, err error) {
	if login, err = s.CheckReset(ctx, code); err != nil {
		return "", "", err
	}
	hash, err := s.hasher.hash(ctx, "new_password", newPassword)
	if err != nil {
		return "", "", err
	}
	user, err := s.update(ctx, login, func(user *blog.User) error {
		if err := s.checkResetCode(*user, code); err != nil {
			return err
		}
		user.PasswordHash = hash
		endTokens(user)
		return nil
	})
	if err != nil {
		return "", "", err
	}
	token, err = s.issueToken(ctx, user)
	return login, token, err
}
