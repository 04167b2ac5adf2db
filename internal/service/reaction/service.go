// Package reaction holds the rules for likes, comments and reposts.
package reaction

import (
	"context"
	"iter"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/outbox"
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
	EraseReactions(ctx context.Context, post blog.PostRef, login blog.Login) error
	ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error]
	AddRepost(ctx context.Context, repost blog.Repost) error
	DeleteRepost(ctx context.Context, repost blog.Repost) error
	Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.Repost, error)
	Reposts(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Repost, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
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
	Mentions      *mention.Service
	Work          *work.Queue
	Audit         *audit.Log
	Outbox        *outbox.Outbox
	Visibility    *visibility.Rule
	Notices       changes.Bus
	Keys          idempotency.Keys
	Caches        cache.Registry
	// CacheBytes bounds what is cached of the posts that users like and repost; 0 caches nothing.
	CacheBytes int64
	Now        func() time.Time
}

// Service applies the rules.
type Service struct {
	config          Config
	ids             blog.IDs
	liked, reposted marks
	reposting       gate.Locks[blog.Login]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, liked: newMarks(config.Caches, "likes", config.CacheBytes*3/4), reposted: newMarks(config.Caches, "reposts", config.CacheBytes/4)}
}

func (s *Service) postSeenBy(ctx context.Context, viewer blog.User, ref blog.PostRef) (post.Seen, error) {
	return s.config.Posts.Get(ctx, viewer, ref.Author, ref.ID)
}

// postOpenTo is postSeenBy for someone who would react. An admin sees past a block, but may not react past it.
func (s *Service) postOpenTo(ctx context.Context, actor blog.User, ref blog.PostRef) (post.Seen, error) {
	seen, err := s.postSeenBy(ctx, actor, ref)
	if err != nil {
		return seen, err
	}
	relationships, err := s.config.Visibility.Relationships(ctx, actor.Login)
	if relationships.Blocked(seen.Author) {
		return seen, blog.Errorf(blog.Forbidden, "you cannot like or comment on this post")
	}
	return seen, err
}

// anyPost returns a post under its author's own login, for taking back what one left on it.
func (s *Service) anyPost(ctx context.Context, ref blog.PostRef) (blog.PostRef, error) {
	author, err := s.config.Accounts.Get(ctx, ref.Author, blog.NotFound)
	return blog.PostRef{Author: author.Login, ID: ref.ID}, err
}

// listBatch is small because each item costs a lookup of its user, a page may want only a few, and a stream holds a batch.
const listBatch = 32

// reacted is a like, a comment or a repost, with who left it.
type reacted[Item any] struct {
	item Item
	by   blog.User
}

// walkReactions yields what read gives, a batch after each last item, but for those whom the viewer is not shown under an author's post.
func walkReactions[Item any](ctx context.Context, s *Service, filter visibility.ThreadFilter, author blog.Login, last Item,
	read func(last Item) ([]Item, error), loginOf func(Item) blog.Login,
) iter.Seq2[reacted[Item], error] {
	return func(yield func(reacted[Item], error) bool) {
		for {
			items, err := read(last)
			if err != nil {
				yield(reacted[Item]{}, err)
				return
			}
			logins := make([]blog.Login, len(items))
			for i, item := range items {
				logins[i] = loginOf(item)
			}
			users, err := s.config.Accounts.FindAll(ctx, logins)
			if err != nil {
				yield(reacted[Item]{}, err)
				return
			}
			for i, item := range items {
				shown, err := filter.SeesUserUnder(author, users[i])
				if err != nil {
					yield(reacted[Item]{}, err)
					return
				}
				if shown && !yield(reacted[Item]{item, users[i].WithoutSecrets()}, nil) {
					return
				}
			}
			if len(items) < listBatch {
				return
			}
			last = items[listBatch-1]
		}
	}
}

// reactors yields those whom viewer is shown of the people who have left one kind of reaction on a post, from the one after an item's.
func reactors[Item any](ctx context.Context, s *Service, viewer blog.User, ref blog.PostRef, after Item,
	page func(context.Context, blog.PostRef, blog.Login, int) ([]Item, error), loginOf func(Item) blog.Login,
) iter.Seq2[blog.User, error] {
	return func(yield func(blog.User, error) bool) {
		seen, err := s.postSeenBy(ctx, viewer, ref)
		if err != nil {
			yield(blog.User{}, err)
			return
		}
		read := func(last Item) ([]Item, error) { return page(ctx, seen.Ref(), loginOf(last), listBatch) }
		for reaction, err := range walkReactions(ctx, s, s.config.Visibility.ForThreads(ctx, viewer), seen.Author, after, read, loginOf) {
			if !yield(reaction.by, err) {
				return
			}
		}
	}
}

// newsOn is none for a post that is for its author alone.
func newsOn(seen post.Seen, news blog.NewsType, actor blog.User, comment blog.ID) blog.News {
	if !seen.IsShared() {
		return blog.News{}
	}
	return blog.News{Type: news, Login: actor.Login, Post: seen.Ref(), Item: comment}
}
