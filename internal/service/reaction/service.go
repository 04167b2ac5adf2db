// Package reaction holds the rules for likes and comments.
package reaction

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that reactions use.
type Store interface {
	SetLike(ctx context.Context, like blog.Like, stands bool) error
	Likes(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Like, error)
	Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.PostRef, error)
	LikedPosts(ctx context.Context, login blog.Login, span blog.Span) ([]blog.PostRef, error)
	AddComment(ctx context.Context, comment blog.Comment) error
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	Comments(ctx context.Context, post blog.PostRef, after blog.ID, limit int) ([]blog.Comment, error)
	DeleteComment(ctx context.Context, comment blog.Comment) error
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Accounts interface {
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Posts         *post.Service
	Tallies       *tally.Service
	Notifications *notification.Service
	Visibility    *visibility.Rule
	Notices       changes.Bus
	Keys          idempotency.Keys
	Caches        cache.Registry
	// CacheBytes bounds what is cached of the posts that users like; 0 caches nothing.
	CacheBytes int64
	Now        func() time.Time
	Log        *slog.Logger
}

// Service applies the rules.
type Service struct {
	config Config
	ids    blog.IDs
	// liked says, of the posts that a user was lately shown, which they like.
	liked *cache.Cache[blog.Login, map[blog.PostRef]bool]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, liked: cache.New(config.Caches, cache.Spec[blog.Login, map[blog.PostRef]bool]{
		Name: "likes", MaxBytes: config.CacheBytes,
		BytesOf:       func(known map[blog.PostRef]bool) int { return 80 * len(known) },
		InvalidatedBy: []blog.ChangeKind{blog.LikesChanged}, KeysOf: cache.ByLogin,
	})}
}

// seenBy returns a post that viewer may see, under its author's own login.
func (s *Service) seenBy(ctx context.Context, viewer blog.User, ref blog.PostRef) (blog.PostRef, error) {
	seen, err := s.config.Posts.Get(ctx, viewer, ref.Author, ref.ID)
	if err != nil {
		return blog.PostRef{}, err
	}
	return seen.Ref(), nil
}

// openTo is seenBy for someone who would react. An admin sees past a block, but may not react past it.
func (s *Service) openTo(ctx context.Context, actor blog.User, ref blog.PostRef) (blog.PostRef, error) {
	ref, err := s.seenBy(ctx, actor, ref)
	if err != nil {
		return ref, err
	}
	relationships, err := s.config.Visibility.Relationships(ctx, actor.Login)
	if err == nil && relationships.Blocked(ref.Author) {
		err = blog.Errorf(blog.Forbidden, "you cannot like or comment on this post")
	}
	return ref, err
}

// anyPost returns a post under its author's own login, for taking back what one left on it.
func (s *Service) anyPost(ctx context.Context, ref blog.PostRef) (blog.PostRef, error) {
	author, err := s.config.Accounts.Get(ctx, ref.Author, blog.NotFound)
	return blog.PostRef{Author: author.Login, ID: ref.ID}, err
}

// told only logs a failure to notify: the like or comment stands.
func (s *Service) told(ctx context.Context, err error) {
	if err != nil {
		s.config.Log.WarnContext(ctx, "a notification is left for img2web sweep", "error", err)
	}
}

// listBatch is small because each item costs a lookup of its user, a page may want only a few, and a stream holds a batch.
const listBatch = 32

// list says how to read what people have left on a post, and how to show it.
type list[Item, Shown any] struct {
	// read returns the items after the last that it returned.
	read  func(post blog.PostRef, last *Item) ([]Item, error)
	login func(Item) blog.Login
	show  func(Item, blog.User) Shown
}

// seenBy yields the items of those whom viewer meets, if viewer may see the post.
func (l list[Item, Shown]) seenBy(ctx context.Context, s *Service, viewer blog.User, ref blog.PostRef) iter.Seq2[Shown, error] {
	return func(yield func(Shown, error) bool) {
		ref, err := s.seenBy(ctx, viewer, ref)
		sight := s.config.Visibility.ThreadSight(ctx, viewer)
		for last, more := (*Item)(nil), true; err == nil && more; {
			var items []Item
			var users []blog.User
			if items, err = l.read(ref, last); err == nil {
				logins := make([]blog.Login, len(items))
				for i, item := range items {
					logins[i] = l.login(item)
				}
				users, err = s.config.Accounts.FindAll(ctx, logins)
			}
			for i := 0; err == nil && i < len(items); i++ {
				var meets bool
				if meets, err = sight.MeetsUnder(ref.Author, users[i]); meets && !yield(l.show(items[i], users[i]), nil) {
					return
				}
			}
			if more = len(items) == listBatch; more {
				last = &items[listBatch-1]
			}
		}
		if err != nil {
			var none Shown
			yield(none, err)
		}
	}
}
