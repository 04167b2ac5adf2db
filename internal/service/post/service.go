// Package post holds the rules for making, reading, editing and deleting posts.
package post

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/allowance"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that posts use.
type Store interface {
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	WidenPost(ctx context.Context, author blog.Login, id blog.PostID, asked blog.Visibility) error
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error
	Site(ctx context.Context) (blog.Site, error)
	File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) ([]byte, bool, error)
}

// Media keeps posts' bytes outside the database.
type Media interface {
	// Put makes the files durable and returns the post's Media. If that is
	// blog.InDatabase it has stored nothing. Repeating it is harmless.
	Put(ctx context.Context, post *blog.Post, files []blog.File) (media string, err error)
	// DescribeOriginals returns nil on a site that keeps none.
	DescribeOriginals(uploads [][]byte) (*blog.Originals, error)
	// PutOriginals is Put for them, and returns their own Media.
	PutOriginals(ctx context.Context, post *blog.Post, files []blog.File) (media string, err error)
	// Get reads from where post.MediaOf says.
	Get(ctx context.Context, post *blog.Post, file blog.FileID) (data []byte, found bool, err error)
	// Delete frees whatever the post has there. The post may be the remains of a deleted one.
	Delete(ctx context.Context, post *blog.Post) error
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Media    Media
	Accounts interface {
		Find(ctx context.Context, login blog.Login) (blog.User, error)
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
	}
	Photos interface {
		Process(ctx context.Context, upload []byte) (blog.Photo, error)
	}
	Work       *work.Queue
	Visibility *visibility.Rule
	Notices    changes.Bus
	Stats      interface {
		Count(post *blog.Post, at time.Time)
	}
	Keys idempotency.Keys
	// Quota is how many bytes each user may store; 0 is any.
	Quota  int64
	Caches cache.Registry
	// CacheBytes bounds the cached posts and usage of users, and ImageCacheBytes the cached pictures; 0 caches nothing.
	CacheBytes, ImageCacheBytes int64
	Now                         func() time.Time
}

// Service applies the rules.
type Service struct {
	config      Config
	ids         blog.IDs
	sending     *gate.Gate
	posts       *cache.Cache[blog.PostRef, *blog.Post]
	files       cache.View[fileKey, []byte]
	inventories *cache.Cache[blog.Login, *Inventory]
	storage     *allowance.Allowance
	// storing lets each author store one post at a time, on a site with a quota.
	storing gate.Locks[blog.Login]
	secret  atomic.Pointer[string]
}

// New returns a Service.
func New(config Config) *Service {
	s := &Service{
		config:  config,
		sending: gate.New(gate.Config{Work: "sending images", Capacity: sendingBytes, Queue: 4096, MaxWait: 10 * time.Second}),
		posts: cache.New(config.Caches, cache.Spec[blog.PostRef, *blog.Post]{
			Name: "single posts", MaxBytes: config.CacheBytes * 3 / 4,
			BytesOf:       (*blog.Post).Size,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged}, KeysOf: cache.ByPost,
		}),
		files: cache.NewImmutable[fileKey](config.Caches, "images", config.ImageCacheBytes, func(data []byte) int { return cap(data) }),
		inventories: cache.New(config.Caches, cache.Spec[blog.Login, *Inventory]{
			Name: "usage", MaxBytes: config.CacheBytes / 4,
			BytesOf:       (*Inventory).size,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged}, KeysOf: cache.ByLogin,
		}),
	}
	s.storage = allowance.New(config.Quota, func(ctx context.Context, author blog.Login) (int64, error) {
		inventory, err := s.takeInventory(ctx, author)
		return inventory.Bytes, err
	})
	config.Notices.Listen(s.notice)
	return s
}

func (s *Service) notice(change blog.Change) {
	switch change.Kind {
	case blog.PostAdded, blog.PostChanged:
		s.storage.Raise(change.Login, change.Bytes)
	case blog.AnythingChanged:
		s.storage.Forget()
	default:
	}
}

var errNoPost = blog.Errorf(blog.NotFound, "there is no such post; it may have been deleted")
