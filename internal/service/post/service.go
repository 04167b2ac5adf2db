// Package post holds the rules for making, reading, editing and deleting posts.
package post

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// Store is the part of store.Store that posts use.
type Store interface {
	AddPost(ctx context.Context, post *blog.Post, files []blog.File) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	EditPost(ctx context.Context, author blog.Login, id blog.PostID, edit blog.Edit) error
	DeletePost(ctx context.Context, author blog.Login, id blog.PostID) error
	File(ctx context.Context, author blog.Login, id blog.PostID, file blog.FileID) ([]byte, bool, error)
}

// Media keeps posts' bytes outside the database.
type Media interface {
	// Put makes the files durable and returns the post's Media. If that is
	// blog.InDatabase it has stored nothing. Repeating it is harmless.
	Put(ctx context.Context, post *blog.Post, files []blog.File) (media string, err error)
	// Get reads from where post.Media says.
	Get(ctx context.Context, post *blog.Post, file blog.FileID) (data []byte, found bool, err error)
	// Delete frees whatever the post has there. The post may be the remains of a deleted one.
	Delete(ctx context.Context, post *blog.Post) error
}

// Config is what a Service needs.
type Config struct {
	Store Store
	Media Media
	Users interface {
		Find(ctx context.Context, login blog.Login) (blog.User, error)
	}
	Photos interface {
		Process(ctx context.Context, upload []byte) (blog.Photo, error)
	}
	Notices interface {
		Publish(ctx context.Context, change blog.Change)
	}
	Activity interface{ Count(media string, bytes int) }
	Keys     idempotency.Keys
	Now      func() time.Time
	Log      *slog.Logger
}

// Service applies the rules.
type Service struct {
	config Config
	// lastPosted, in Unix nanoseconds, keeps ids in order on a coarse clock.
	lastPosted atomic.Int64
	sending    *gate.Gate
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{
		config:  config,
		sending: gate.New(gate.Config{Work: "sending images", Capacity: sendingBytes, Queue: 4096, MaxWait: 10 * time.Second}),
	}
}

var errNoPost = blog.Errorf(blog.NotFound, "there is no such post; it may have been deleted")

// Get returns a post that anyone who may see the site may see.
func (s *Service) Get(ctx context.Context, author blog.Login, id blog.PostID) (*blog.Post, error) {
	user, err := s.config.Users.Find(ctx, author)
	if err != nil {
		return nil, err
	}
	if !user.IsActive() {
		return nil, errNoPost
	}
	post, found, err := s.config.Store.Post(ctx, author, id)
	if err != nil {
		return nil, err
	}
	if !found || post.Deleted {
		return nil, errNoPost
	}
	return &post, nil
}

// Edit lets its author change a post's text. The nth alt text is the nth
// image's; images past the last one given keep theirs.
func (s *Service) Edit(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID, edit blog.Edit) (*blog.Post, error) {
	post, err := s.Get(ctx, author, id)
	if err != nil {
		return nil, err
	}
	if actor.Login != author {
		return nil, blog.Errorf(blog.Forbidden, "only %q can edit this post", author)
	}
	if edit.Caption != nil {
		post.Caption = *edit.Caption
	}
	if err := checkTexts(post.Caption, edit.Alts, len(post.Images)); err != nil {
		return nil, err
	}
	if edit.Alts != nil {
		for i, alt := range edit.Alts {
			post.Images[i].Alt = alt
		}
		edit.Alts = post.Alts()
	}
	// The notice must follow the write, so a caller's leaving does not cut it short.
	ctx = context.WithoutCancel(ctx)
	defer s.config.Notices.Publish(ctx, blog.Change{Kind: blog.PostChanged, Login: author, Post: id})
	return post, s.config.Store.EditPost(ctx, author, id, edit)
}

func checkTexts(caption string, alts []string, images int) error {
	if len(alts) > images {
		return blog.Errorf(blog.InvalidParameter, "there are %d alt texts for %d images", len(alts), images)
	}
	for _, alt := range alts {
		if err := blog.CheckText("alt", alt, blog.MaxAltLength); err != nil {
			return err
		}
	}
	return blog.CheckText("caption", caption, blog.MaxCaptionLength)
}

// Delete removes a post, for its author or an admin. Repeating it is harmless.
func (s *Service) Delete(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	if actor.Login != author && !actor.Admin {
		if _, err := s.Get(ctx, author, id); err != nil {
			return err
		}
		return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this post", author)
	}
	post, found, err := s.config.Store.Post(ctx, author, id)
	if err != nil {
		return err
	}
	if !found {
		return errNoPost
	}
	ctx = context.WithoutCancel(ctx)
	err = s.config.Store.DeletePost(ctx, author, id)
	s.config.Notices.Publish(ctx, blog.Change{Kind: blog.PostChanged, Login: author, Post: id})
	if err == nil {
		s.freeMedia(ctx, &post)
	}
	return err
}

// freeMedia only logs a failure: the post is gone, and sweep frees what no post owns.
func (s *Service) freeMedia(ctx context.Context, post *blog.Post) {
	if post.Media == blog.InDatabase {
		return
	}
	if err := s.config.Media.Delete(ctx, post); err != nil {
		s.config.Log.WarnContext(ctx, "a deleted post's files are left for img2web sweep", "post", post.ID, "error", err)
	}
}

// EraseMedia frees what all an author's posts have outside the database.
func (s *Service) EraseMedia(ctx context.Context, author blog.Login) error {
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		switch {
		case err != nil:
			return err
		case post.Deleted:
			s.freeMedia(ctx, &post) // Its store may have been retired, which must not block the deletion.
		case post.Media != blog.InDatabase:
			if err := s.config.Media.Delete(ctx, &post); err != nil {
				return err
			}
		}
	}
	return nil
}
