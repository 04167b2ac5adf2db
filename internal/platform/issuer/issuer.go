// Package issuer checks the tokens of an app's own sign-in, by its OpenID discovery document and keys.
package issuer

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// keyLifetime is how long a key that the issuer has withdrawn may still be believed, while the issuer is up.
	keyLifetime = 5 * time.Minute
	timeout     = 5 * time.Second
	// Each forged token makes the keys be fetched again. Beyond a burst, those fetches wait their turn.
	fetchInterval, fetchBurst = time.Second, 20
)

// algorithms are those of public keys. An issuer may advertise others than it uses for access tokens.
var algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}

// Issuer checks the tokens that one issuer makes for one audience. It calls nobody before the first token.
type Issuer struct {
	url    string
	config oidc.Config
	client *http.Client

	keys     atomic.Pointer[oidc.RemoteKeySet]
	finding  singleflight.Group
	renewsAt atomic.Int64
}

// New returns an Issuer.
func New(url, audience string, now func() time.Time) *Issuer {
	return &Issuer{
		url:    url,
		config: oidc.Config{ClientID: audience, SupportedSigningAlgs: algorithms, Now: now},
		client: &http.Client{Timeout: timeout, Transport: pacedTransport{rate.NewLimiter(rate.Every(fetchInterval), fetchBurst)}},
	}
}

type pacedTransport struct{ limiter *rate.Limiter }

func (p pacedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(request)
}

// Subject returns the sub of a good token. It fails with blog.Unauthenticated, or with
// blog.Unavailable if the token needs a key that is not known while the issuer is down.
func (i *Issuer) Subject(ctx context.Context, token string) (string, error) {
	check := &signatureCheck{issuer: i}
	verified, err := oidc.NewVerifier(i.url, check, &i.config).Verify(ctx, token)
	switch {
	case check.outage != nil:
		return "", blog.Outage("the issuer of tokens", check.outage)
	case err != nil:
		return "", blog.Errorf(blog.Unauthenticated, "the token is not valid: %.200s", err)
	case verified.Subject == "":
		return "", blog.Errorf(blog.Unauthenticated, "the token is not valid: it has no sub")
	}
	if i.isDue() {
		go i.renew(token) //nolint:gosec // It must outlast the request.
	}
	return verified.Subject, nil
}

// signatureCheck tells an outage from a forgery, which the verifier's error does not.
type signatureCheck struct {
	issuer *Issuer
	outage error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	keys, err := c.issuer.keySet()
	if err != nil {
		c.outage = err
		return nil, err
	}
	payload, err := keys.VerifySignature(ctx, token)
	c.outage = fetchFailure(err)
	return payload, err
}

// fetchFailure relies on a RemoteKeySet wrapping no other error.
func fetchFailure(err error) error { return errors.Unwrap(err) }

func (i *Issuer) keySet() (*oidc.RemoteKeySet, error) {
	if keys := i.keys.Load(); keys != nil {
		return keys, nil
	}
	_, err, _ := i.finding.Do("", func() (any, error) {
		keys, err := i.discover()
		if err == nil {
			i.renewsAt.Store(i.config.Now().Add(keyLifetime).Unix())
			i.keys.Store(keys)
		}
		return nil, err
	})
	return i.keys.Load(), err
}

// discover returns a set that fetches its keys at first use, and again for a token that none of them fits.
func (i *Issuer) discover() (*oidc.RemoteKeySet, error) {
	ctx := oidc.ClientContext(context.Background(), i.client)
	provider, err := oidc.NewProvider(ctx, i.url)
	if err != nil {
		return nil, err
	}
	var document struct {
		Keys string `json:"jwks_uri"`
	}
	if err := provider.Claims(&document); err != nil {
		return nil, err
	}
	return oidc.NewRemoteKeySet(ctx, document.Keys), nil
}

// isDue is true for one caller in each keyLifetime.
func (i *Issuer) isDue() bool {
	now, due := i.config.Now(), i.renewsAt.Load()
	return now.Unix() >= due && i.renewsAt.CompareAndSwap(due, now.Add(keyLifetime).Unix())
}

// renew drops the keys that the issuer has withdrawn. While it is down, the known ones stay in use.
func (i *Issuer) renew(token string) {
	keys, err := i.discover()
	if err != nil {
		return
	}
	if _, err := keys.VerifySignature(context.Background(), token); fetchFailure(err) == nil {
		i.keys.Store(keys)
	}
}
