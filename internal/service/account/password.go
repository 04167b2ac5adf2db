package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// errWrongPassword does not say which of the two was wrong, so that it can
// also stand in for an unknown login where names are private.
var errWrongPassword = blog.Errorf(blog.WrongPassword, "the login or password is wrong")

// SignIn returns the account's own login and a new token. It takes as long for an unknown login.
func (s *Service) SignIn(ctx context.Context, typed blog.Login, password string) (login blog.Login, token string, err error) {
	if typed, err = s.withAccents(ctx, typed); err != nil {
		return "", "", err
	}
	user, err := s.checkPassword(ctx, typed, password)
	if blog.CodeOf(err) == blog.UnknownLogin && s.config.Visibility.CheckMember(blog.User{}) != nil {
		err = errWrongPassword
	}
	if err != nil {
		return "", "", err
	}
	// The token gets the generation that was read with the hash, so it does not
	// survive a password change that came between.
	token, err = s.issueToken(ctx, user)
	return user.Login, token, err
}

func (s *Service) checkPassword(ctx context.Context, login blog.Login, password string) (blog.User, error) {
	user, err := s.resolve(cache.Bypass(ctx), login)
	if err != nil {
		return user, err
	}
	var application blog.Application
	if !user.Exists() {
		if application, _, err = s.applicationOf(ctx, login); err != nil {
			return user, err
		}
	}
	switch matches, err := s.hasher.matches(ctx, cmp.Or(user.PasswordHash, application.PasswordHash), password); {
	case err != nil:
		return user, err
	case !user.Exists() && matches:
		return user, errWaiting(application.Login)
	case !user.Exists():
		return user, blog.NoSuchUser(blog.UnknownLogin, string(login))
	case !matches:
		return user, errWrongPassword
	case !user.IsActive():
		return user, blog.ErrSuspended
	}
	return user, nil
}

// ChangePassword changes the password of a valid token's user, and ends their other
// tokens. The very same call can be repeated, though its password is then the old one.
func (s *Service) ChangePassword(ctx context.Context, token, password, newPassword string) error {
	id, ok := parseToken(token)
	if !ok {
		return errInvalidToken
	}
	// wasRight remembers the first verdict on this call. The token is secret, so the key's hash gives no password away.
	wasRight := func(isRight bool) bool {
		key := fmt.Sprintf("password\n%q %q %q", token, password, newPassword)
		proposed := idempotency.Reservation{ID: blog.NewPostID(s.config.Now()), Content: strconv.FormatBool(isRight)}
		return s.config.Keys.Reserve(ctx, id.Login, key, proposed).Content == "true"
	}

	checked, err := s.checkPassword(ctx, id.Login, password)
	if errors.Is(err, errWrongPassword) && wasRight(false) {
		return s.ConfirmPassword(ctx, id.Login, newPassword)
	}
	if err != nil {
		return err
	}
	hash, err := s.hasher.hash(ctx, "new_password", newPassword)
	if err != nil {
		return err
	}
	wasRight(true)

	var isRepeat bool
	_, err = s.update(ctx, id.Login, func(user *blog.User) error {
		if user.TokenGeneration != checked.TokenGeneration || !user.IsActive() {
			isRepeat = user.SparedToken == id.Hash
			return errInvalidToken
		}
		user.PasswordHash = hash
		endTokens(user)
		user.SparedToken = id.Hash
		return nil
	})
	if isRepeat {
		return s.ConfirmPassword(ctx, id.Login, newPassword)
	}
	return err
}

// SetPassword is an operator's reset. It ends all the user's tokens.
func (s *Service) SetPassword(ctx context.Context, login blog.Login, password string) error {
	hash, err := s.hasher.hash(ctx, "password", password)
	if err != nil {
		return err
	}
	_, err = s.updateExisting(ctx, login, func(user *blog.User) {
		user.PasswordHash = hash
		endTokens(user)
	})
	return err
}

// ConfirmPassword checks a signed-in user's password before a grave step.
func (s *Service) ConfirmPassword(ctx context.Context, login blog.Login, password string) error {
	_, err := s.checkPassword(ctx, login, password)
	return err
}
