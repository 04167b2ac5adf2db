package federation

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// Begin makes the site's key unless it has one.
func (s *Service) Begin(ctx context.Context) error {
	_, err := s.siteKey(ctx)
	return err
}

// siteKey signs for everyone, since the site would hold each person's key anyway. So signing up makes none.
func (s *Service) siteKey(ctx context.Context) (*rsa.PrivateKey, error) {
	if key := s.key.Load(); key != nil {
		return key, nil
	}
	var stored []byte
	found, err := s.records.load(ctx, SiteKey, &stored)
	if err != nil {
		return nil, err
	}
	if !found {
		made, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			return nil, err
		}
		stored = x509.MarshalPKCS1PrivateKey(made)
		if err := s.records.claim(ctx, SiteKey, "", &stored); err != nil {
			return nil, err
		}
	}
	key, err := x509.ParsePKCS1PrivateKey(stored)
	if err == nil {
		s.key.Store(key)
	}
	return key, err
}

// signer signs as one of the site's people or, without a login, as the site.
func (s *Service) signer(ctx context.Context, login blog.Login) (activitypub.Signer, error) {
	key, err := s.siteKey(ctx)
	return activitypub.Signer{KeyID: s.keyID(login), Key: key}, err
}

// fetch gets an object as the site, which no person's block can stop.
func (s *Service) fetch(ctx context.Context, address string) (object, error) {
	if s.isOwn(address) {
		return nil, errNothing
	}
	signer, err := s.signer(ctx, "")
	if err != nil {
		return nil, err
	}
	return s.config.Client.Fetch(ctx, signer, address)
}
