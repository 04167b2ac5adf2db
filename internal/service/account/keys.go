package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// A service key is its prefix and a random secret. Every other token has a dot in it.
const keyPrefix = "key_"

// IsServiceKey reports whether a bearer token has the form of one.
func IsServiceKey(token string) bool {
	return strings.HasPrefix(token, keyPrefix) && !strings.Contains(token, ".")
}

var errInvalidKey = blog.Errorf(blog.Unauthenticated, "the service key is not valid, or has been deleted; see img2web key list")

// keyName reads one as a login is read, so that it is plain in any log.
func keyName(typed string) (string, error) {
	name, err := blog.ParseLogin(typed)
	if err != nil {
		return "", blog.Errorf(blog.InvalidParameter, "a key's name is 1 to %d letters, digits, dots, dashes or underscores", blog.MaxLoginLength)
	}
	return name.Caseless(), nil
}

// AddKey is for operators only. The key is not stored, and cannot be shown again.
func (s *Service) AddKey(ctx context.Context, typed string) (secret string, _ error) {
	name, err := keyName(typed)
	if err != nil {
		return "", err
	}
	secret = keyPrefix + rand.Text()
	key := blog.ServiceKey{Name: name, Hash: blog.HashSecret(secret), CreatedAt: s.config.Now().UTC().Truncate(time.Second)}
	return secret, changes.Write(ctx, s.config.Notices, func(ctx context.Context) error {
		added, err := s.config.Store.AddKey(ctx, key)
		if err != nil {
			return err
		}
		if !added {
			return blog.Errorf(blog.InvalidParameter, "there is a key named %q; choose another name, or delete that one first", name)
		}
		return nil
	}, blog.Change{Kind: blog.KeysChanged})
}

// DeleteKey is for operators only. It fails for a name that no key has, so that a mistyped one does not pass for revoked.
func (s *Service) DeleteKey(ctx context.Context, typed string) error {
	name, err := keyName(typed)
	if err != nil {
		return err
	}
	_, err = s.KeyNamed(ctx, name)
	if errors.Is(err, errInvalidKey) {
		return blog.Errorf(blog.NotFound, "there is no key named %q", name)
	}
	if err != nil {
		return err
	}
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.DeleteKey(ctx, name) }, blog.Change{Kind: blog.KeysChanged})
}

// Keys is for operators only. They are sorted by name, and must not be changed.
func (s *Service) Keys(ctx context.Context) ([]blog.ServiceKey, error) {
	return s.keys.View(ctx).Get(ctx, struct{}{}, func(ctx context.Context) ([]blog.ServiceKey, error) {
		keys, err := s.config.Store.Keys(ctx)
		slices.SortFunc(keys, func(a, b blog.ServiceKey) int { return cmp.Compare(a.Name, b.Name) })
		return keys, err
	})
}

// AuthenticateKey returns the admin, with no login, whom a service key stands for.
func (s *Service) AuthenticateKey(ctx context.Context, secret string) (blog.User, error) {
	hash := blog.HashSecret(secret)
	return s.keyHolder(ctx, func(key blog.ServiceKey) bool { return key.Hash == hash })
}

// KeyNamed is AuthenticateKey for a name that the site has signed.
func (s *Service) KeyNamed(ctx context.Context, name string) (blog.User, error) {
	return s.keyHolder(ctx, func(key blog.ServiceKey) bool { return key.Name == name })
}

func (s *Service) keyHolder(ctx context.Context, matches func(blog.ServiceKey) bool) (blog.User, error) {
	keys, err := s.Keys(ctx)
	if err != nil {
		return blog.User{}, err
	}
	i := slices.IndexFunc(keys, matches)
	if i < 0 {
		return blog.User{}, errInvalidKey
	}
	return blog.User{Key: keys[i].Name, Role: blog.Admin, Standing: blog.Active}, nil
}
