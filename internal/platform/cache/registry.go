package cache

import (
	"math"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// Registry connects each new cache of a site to its notices and its metrics.
type Registry struct {
	Notices interface {
		Listen(listener func(blog.Change))
	}
	// Watch is given each cache's name, and how to read its usage.
	Watch func(name string, usage func() Usage)
}

// Spec describes a cache, and which changes put its entries out of date.
type Spec[K comparable, V any] struct {
	// Name is its label in the metrics.
	Name string
	// MaxBytes of 0 caches nothing.
	MaxBytes int64
	BytesOf  func(V) int
	// InvalidatedBy has the kinds of change that drop the entries that KeysOf names.
	InvalidatedBy []blog.ChangeKind
	KeysOf        func(blog.Change) []K
	// ClearedBy has the kinds that drop all entries, as blog.AnythingChanged always does.
	ClearedBy []blog.ChangeKind
}

// ByLogin is the KeysOf of a cache with an entry for each user.
func ByLogin(change blog.Change) []blog.Login { return []blog.Login{change.Login} }

// ByPost is the KeysOf of a cache with an entry for each post.
func ByPost(change blog.Change) []blog.PostRef {
	return []blog.PostRef{{Author: change.Login, ID: change.Post}}
}

// ByToken is the KeysOf of a cache with an entry for each token.
func ByToken(change blog.Change) []blog.TokenID {
	return []blog.TokenID{{Login: change.Login, Hash: change.Token}}
}

// New returns a cache that notices keep true. Caches hear of a change in the order in which
// they were made, so one that is filled from another must be made after it.
func New[K comparable, V any](registry Registry, spec Spec[K, V]) *Cache[K, V] {
	c := register[K](registry, spec.Name, spec.MaxBytes, spec.BytesOf)
	registry.Notices.Listen(func(change blog.Change) {
		switch {
		case change.Kind == blog.AnythingChanged, slices.Contains(spec.ClearedBy, change.Kind):
			c.Clear()
		case slices.Contains(spec.InvalidatedBy, change.Kind):
			for _, key := range spec.KeysOf(change) {
				c.Invalidate(key)
			}
		}
	})
	return c
}

// NewImmutable returns a cache whose values cannot go out of date, and which any request may therefore use.
func NewImmutable[K comparable, V any](registry Registry, name string, maxBytes int64, bytesOf func(V) int) View[K, V] {
	return View[K, V]{cache: register[K](registry, name, maxBytes, bytesOf), lifetime: math.MaxInt64}
}

func register[K comparable, V any](registry Registry, name string, maxBytes int64, bytesOf func(V) int) (c *Cache[K, V]) {
	if maxBytes > 0 {
		c = &Cache[K, V]{fills: map[K]*fill[V]{}, entries: newTable[K](maxBytes, bytesOf)}
	}
	registry.Watch(name, c.Usage)
	return c
}
