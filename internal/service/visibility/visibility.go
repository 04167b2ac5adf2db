// Package visibility is the one rule for who may see what. Every read in a
// service takes the viewer and asks it, so no front repeats the check.
package visibility

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// Store is the part of store.Store that the rule uses.
type Store interface {
	Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error)
	Relationships(ctx context.Context, login blog.Login) (blog.Relationships, error)
	Suspensions(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error)
}

// Config is what a Rule needs.
type Config struct {
	Store       Store
	MembersOnly bool
	Caches      cache.Registry
	// CacheBytes bounds the cached relationships, subscriptions and suspensions; 0 caches nothing.
	CacheBytes int64
}

// Rule knows how users stand to one another.
type Rule struct {
	config        Config
	relationships *cache.Cache[blog.Login, blog.Relationships]
	subscriptions *cache.Cache[blog.Login, blog.Logins]
	// suspended has one entry.
	suspended *cache.Cache[struct{}, blog.Logins]
}

// New returns a Rule.
func New(config Config) *Rule {
	return &Rule{
		config: config,
		relationships: cache.New(config.Caches, cache.Spec[blog.Login, blog.Relationships]{
			Name: "relationships", MaxBytes: config.CacheBytes / 4,
			BytesOf: func(r blog.Relationships) int {
				return r.Blocks.Bytes() + r.BlockedBy.Bytes() + r.Mutes.Bytes() + r.Requested.Bytes()
			},
			InvalidatedBy: []blog.ChangeKind{blog.RelationshipsChanged}, KeysOf: cache.ByLogin,
		}),
		subscriptions: cache.New(config.Caches, cache.Spec[blog.Login, blog.Logins]{
			Name: "approvals", MaxBytes: config.CacheBytes / 2,
			BytesOf:       blog.Logins.Bytes,
			InvalidatedBy: []blog.ChangeKind{blog.SubscriptionsChanged}, KeysOf: cache.ByLogin,
		}),
		suspended: cache.New(config.Caches, cache.Spec[struct{}, blog.Logins]{
			Name: "suspensions", MaxBytes: config.CacheBytes / 4,
			BytesOf:   blog.Logins.Bytes,
			ClearedBy: []blog.ChangeKind{blog.SuspensionsChanged},
		}),
	}
}

// ErrMembersOnly refuses a stranger on a site that is for its members.
var ErrMembersOnly = blog.Errorf(blog.Unauthenticated, "this site is for its members only")

// CheckMember refuses a viewer to whom the site shows nothing.
func (r *Rule) CheckMember(viewer blog.User) error {
	if r.config.MembersOnly && !viewer.IsActive() {
		return ErrMembersOnly
	}
	return nil
}

// IsListed reports whether an author's public posts belong on the pages that show the whole site's.
func IsListed(author blog.User) bool { return isOpen(author) && !author.Login.IsRemote() }

func isOpen(author blog.User) bool { return author.IsActive() && !author.Private }

// Profile returns what viewer may see of a user. A suspended account's name and
// bio may be what it was suspended for, so only admins see those.
func Profile(viewer, user blog.User) blog.User {
	if user.IsActive() || viewer.IsAdmin() {
		return user.WithoutSecrets()
	}
	return blog.User{Login: user.Login, Standing: user.Standing, Private: user.Private}
}

// Relationships returns a user's relationships, which must not be changed.
func (r *Rule) Relationships(ctx context.Context, login blog.Login) (blog.Relationships, error) {
	if login == "" {
		return blog.Relationships{}, nil
	}
	return r.relationships.View(ctx).Get(ctx, login, func(ctx context.Context) (blog.Relationships, error) { return r.config.Store.Relationships(ctx, login) })
}

// Subscriptions returns those whom a user subscribes to, which must not be changed.
func (r *Rule) Subscriptions(ctx context.Context, login blog.Login) (blog.Logins, error) {
	if login == "" {
		return nil, nil
	}
	return r.subscriptions.View(ctx).Get(ctx, login, func(ctx context.Context) (blog.Logins, error) {
		return blog.Collect(blog.WalkList(ctx, blog.Subscription.From(login), r.config.Store.Logins))
	})
}
