package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// UnusedLifetime is how long a registration lasts if nobody connects the app.
	UnusedLifetime = 30 * 24 * time.Hour
	// OutOfBand is the redirect of an app that asks people to copy the code to it.
	OutOfBand = "urn:ietf:wg:oauth:2.0:oob"

	maxRedirects     = 10
	maxAddressLength = 2000
	maxAppIDLength   = 64
)

var errUnknownApp = blog.Causef(InvalidClient, blog.Unauthenticated, "this site does not know the app, or its registration has expired; remove the account from the app and add it again")

// Registration is an app as it describes itself. Nobody has checked any of it.
type Registration struct {
	Name, Website string
	Redirects     []string
	Scopes        string
}

// Register adds an app, and returns the secret with which it proves itself.
func (s *Service) Register(ctx context.Context, sent Registration) (app blog.App, secret string, err error) {
	secret = rand.Text()
	app = blog.App{
		ID: rand.Text(), Secret: blog.HashSecret(secret), Name: blog.CleanName(sent.Name), Website: sent.Website,
		Redirects: sent.Redirects, ExpiresAt: s.config.Now().Add(UnusedLifetime),
	}
	if app.Name == "" {
		return app, "", blog.Errorf(blog.InvalidParameter, "client_name is required")
	}
	app.Scopes, err = blog.ParseScopes(sent.Scopes)
	if err := cmp.Or(err,
		blog.CheckText("client_name", sent.Name, blog.MaxDisplayNameLength),
		blog.CheckText("website", sent.Website, maxAddressLength),
		checkRedirects(sent.Redirects),
	); err != nil {
		return app, "", err
	}
	return app, secret, s.config.Store.PutApp(ctx, app)
}

// browserSchemes run or show something in the browser itself, and lead to no app.
var browserSchemes = []string{"about", "blob", "data", "file", "javascript", "vbscript"}

func checkRedirects(redirects []string) error {
	if len(redirects) == 0 || len(redirects) > maxRedirects {
		return blog.Errorf(blog.InvalidParameter, "redirect_uris must have 1 to %d addresses; use %s if the app has none", maxRedirects, OutOfBand)
	}
	for _, redirect := range redirects {
		if err := blog.CheckText("a redirect address", redirect, maxAddressLength); err != nil {
			return err
		}
		parsed, err := url.Parse(redirect)
		if err != nil || parsed.Scheme == "" || slices.Contains(browserSchemes, parsed.Scheme) ||
			strings.Contains(redirect, "#") || strings.ContainsFunc(redirect, unicode.IsSpace) {
			return blog.Errorf(blog.InvalidParameter, "%.80q cannot be a redirect address: it must lead to an app or a web page, and have no # or space", redirect)
		}
	}
	return nil
}

// App returns a registration that has not expired.
func (s *Service) App(ctx context.Context, id string) (blog.App, error) {
	if id == "" || blog.CheckText("client_id", id, maxAppIDLength) != nil {
		return blog.App{}, errUnknownApp
	}
	app, found, err := s.config.Store.App(ctx, id)
	if err != nil {
		return blog.App{}, err
	}
	if !found || !app.ExpiresAt.IsZero() && !s.config.Now().Before(app.ExpiresAt) {
		return blog.App{}, errUnknownApp
	}
	return app, nil
}

// Client is App for a caller who must have the app's secret.
func (s *Service) Client(ctx context.Context, id, secret string) (blog.App, error) {
	app, err := s.App(ctx, id)
	if err != nil {
		return blog.App{}, err
	}
	if app.Secret != blog.HashSecret(secret) {
		return blog.App{}, errUnknownApp
	}
	return app, nil
}
