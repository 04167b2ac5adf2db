// Package post holds the rules for making, reading, editing and deleting posts.
package post

import (
	"context"
	"image"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/platform/allowance"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/audit"
	"github.com/img2web/img2web/internal/service/outbox"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that posts use.
type Store interface {
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	Inventory(ctx context.Context, author blog.Login) (*blog.Inventory, error)
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	WidenPost(ctx context.Context, author blog.Login, id blog.PostID, asked blog.Visibility) error
	ReleasePost(ctx context.Context, post *blog.Post) error
	SetHeld(ctx context.Context, post blog.PostRef, waits bool) error
	HeldPosts(ctx context.Context, span blog.Span) ([]blog.PostRef, error)
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	UndoPost(ctx context.Context, author blog.Login, id blog.PostID) error
	Site(ctx context.Context) (blog.Site, error)
	DescribePost(ctx context.Context, post *blog.Post) error
	OldestTrashed(ctx context.Context) (blog.PostRef, bool, error)
}

// Media keeps posts' files.
type Media interface {
	// Put makes files durable, and notes their stores in the post's images. Repeating it is harmless.
	Put(ctx context.Context, post *blog.Post, files []blog.File) error
	// Place is Put for a new post. It leaves to publish the files that the post's own write is to carry.
	Place(ctx context.Context, post *blog.Post, files []blog.File, publish func(carried []blog.File) error) error
	// Read returns less than part if the file ends sooner, and nothing if it is missing.
	Read(ctx context.Context, post *blog.Post, file blog.FileID, part blog.Range) ([]byte, error)
	// KeepSize stores a size that has just been made. KeptSize returns nil unless it has that whole.
	KeepSize(ctx context.Context, post *blog.Post, file blog.FileID, data []byte) error
	KeptSize(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error)
	// CacheStore names the store for the pictures of other servers.
	CacheStore() string
	// Delete frees all that the post's images have outside its row's partition.
	Delete(ctx context.Context, post *blog.Post) error
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Media    Media
	Accounts interface {
		Find(ctx context.Context, login blog.Login) (blog.User, error)
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
		Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
		KeyNamed(ctx context.Context, name string) (blog.User, error)
		Trust(ctx context.Context, login blog.Login) error
	}
	Photos interface {
		Process(ctx context.Context, upload []byte) (blog.Photo, error)
		Resize(ctx context.Context, file []byte, size image.Point) (blog.Encoded, error)
		Flatten(ctx context.Context, file []byte, size image.Point) (blog.Encoded, error)
	}
	Clips *clip.Converter
	// Remote is nil on a site that does not federate.
	Remote     Remote
	Work       *work.Queue
	Visibility *visibility.Rule
	Notices    changes.Bus
	Stats      interface {
		Count(post *blog.Post, at time.Time)
	}
	Keys   idempotency.Keys
	Audit  *audit.Log
	Outbox *outbox.Outbox
	// OnPosted is told of each post that is made or released.
	OnPosted func(context.Context, *blog.Post)
	Review   Review
	// Quota is how many bytes each user may store; 0 is any.
	Quota int64
	// DropsOriginals keeps only what is shown of an upload.
	DropsOriginals bool
	// TrashTime is how long a post waits in the trash. With 0 there is no trash.
	TrashTime time.Duration
	// SourceBytes bounds the files that are held while sizes are made of them.
	SourceBytes int64
	Log         *slog.Logger
	Caches      cache.Registry
	// CacheBytes bounds the cached posts and usage of users, and ImageCacheBytes the cached pictures; 0 caches nothing.
	CacheBytes, ImageCacheBytes int64
	Now                         func() time.Time
}

// Service applies the rules.
type Service struct {
	config                   Config
	sending, playing, sizing *gate.Gate
	// making has the sizes that are being made, by their paths.
	making      singleflight.Group
	posts       *cache.Cache[blog.PostRef, *blog.Post]
	files       cache.View[fileKey, []byte]
	inventories *cache.Cache[blog.Login, *blog.Inventory]
	storage     *allowance.Allowance
	// storing lets each author store one post at a time, on a site with a quota.
	storing gate.Locks[blog.Login]
	// trashing keeps a post from being brought back while this instance erases it.
	trashing gate.Locks[blog.PostRef]
	secret   atomic.Pointer[string]
}

// New returns a Service.
func New(config Config) *Service {
	s := &Service{
		config:  config,
		sending: gate.New(gate.Config{Work: "sending images", Capacity: sendingBytes, Queue: 4096, MaxWait: 10 * time.Second}),
		playing: gate.New(gate.Config{Work: "sending clips", Capacity: playingBytes, Queue: 4096, MaxWait: 10 * time.Second}),
		sizing:  gate.New(gate.Config{Work: "making sizes", Capacity: config.SourceBytes, Queue: 256, MaxWait: 30 * time.Second}),
		posts: cache.New(config.Caches, cache.Spec[blog.PostRef, *blog.Post]{
			Name: "single posts", MaxBytes: config.CacheBytes * 3 / 4,
			BytesOf:       (*blog.Post).Size,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged}, KeysOf: cache.ByPost,
		}),
		files: cache.NewImmutable[fileKey](config.Caches, "images", config.ImageCacheBytes, func(data []byte) int { return cap(data) }),
		inventories: cache.New(config.Caches, cache.Spec[blog.Login, *blog.Inventory]{
			Name: "usage", MaxBytes: config.CacheBytes / 4,
			BytesOf:       (*blog.Inventory).Size,
			InvalidatedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged}, KeysOf: cache.ByLogin,
		}),
	}
	s.storage = allowance.New(config.Quota, func(ctx context.Context, author blog.Login) (int64, error) {
		inventory, err := config.Store.Inventory(ctx, author)
		if err != nil {
			return 0, err
		}
		return inventory.Bytes, nil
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
