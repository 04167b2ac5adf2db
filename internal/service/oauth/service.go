// Package oauth holds the rules by which people let apps use their accounts:
// registration, consent, and the tokens that come of it.
package oauth

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Store is the part of store.Store that apps use.
type Store interface {
	PutApp(ctx context.Context, app blog.App) error
	App(ctx context.Context, id string) (blog.App, bool, error)
	AddGrant(ctx context.Context, grant blog.Grant) error
	Grant(ctx context.Context, id blog.TokenID) (blog.Grant, bool, error)
	Grants(ctx context.Context, login blog.Login) ([]blog.Grant, error)
	TakeGrant(ctx context.Context, id blog.TokenID) (bool, error)
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Accounts interface {
		Find(ctx context.Context, login blog.Login) (blog.User, error)
	}
	Notices changes.Bus
	Caches  cache.Registry
	// CacheBytes bounds the cached grants; 0 caches nothing.
	CacheBytes int64
	Now        func() time.Time
}

// Service applies the rules.
type Service struct {
	config Config
	grants *cache.Cache[blog.TokenID, *blog.Grant]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, grants: cache.New(config.Caches, cache.Spec[blog.TokenID, *blog.Grant]{
		Name: "grants", MaxBytes: config.CacheBytes,
		BytesOf:       func(g *blog.Grant) int { return 256 + len(g.Login) + len(g.AppName) + 32*len(g.Scopes) },
		InvalidatedBy: []blog.ChangeKind{blog.TokenChanged}, KeysOf: cache.ByToken,
	})}
}

// Reason is OAuth's own word for a refusal. It is the Cause of the blog.Error.
type Reason string

// The reasons of RFC 6749 that these rules give.
const (
	InvalidClient        Reason = "invalid_client"
	InvalidGrant         Reason = "invalid_grant"
	InvalidScope         Reason = "invalid_scope"
	UnsupportedGrantType Reason = "unsupported_grant_type"
)

// ErrGrantType refuses an app that would take someone's password, or sign in by any other way than a code.
var ErrGrantType = blog.Causef(UnsupportedGrantType, blog.InvalidParameter, "this site gives no app your password; choose the app's way of signing in through a browser")

func (r Reason) Error() string { return string(r) }
