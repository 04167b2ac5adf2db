// Package export writes one user's posts and subscriptions as a zip, and
// defines that format for package importer to read.
package export

import (
	"cmp"
	"context"
	"io"
	"iter"

	"github.com/img2web/img2web/internal/blog"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	Posts interface {
		Send(ctx context.Context, post *blog.Post, file blog.FileID, send func(data []byte)) error
	}
	Subscriptions interface {
		Of(ctx context.Context, reader, after blog.Login) iter.Seq2[blog.User, error]
	}
}

// Service writes exports.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Write streams the user's export to w, holding one post's pictures at a time.
// After a failure the zip has no directory, so nobody can take it for a whole one.
func (s *Service) Write(ctx context.Context, w io.Writer, user blog.User) error {
	account, err := s.account(ctx, user)
	if err != nil {
		return err
	}
	out := newArchive(w)
	if err := out.addAccount(account); err != nil {
		return err
	}
	written, err := s.writePosts(ctx, out, user.Login)
	if err != nil {
		return err
	}
	if err := s.writePage(ctx, out, account, written); err != nil {
		return err
	}
	return out.Close()
}

func (s *Service) account(ctx context.Context, user blog.User) (Account, error) {
	account := Account{Version: version, Login: user.Login, DisplayName: user.DisplayName, Bio: user.Bio, Subscriptions: []blog.Login{}}
	for author, err := range s.config.Subscriptions.Of(ctx, user.Login, "") {
		if err != nil {
			return Account{}, err
		}
		account.Subscriptions = append(account.Subscriptions, author.Login)
	}
	return account, nil
}

func (s *Service) writePosts(ctx context.Context, out archive, author blog.Login) (written map[blog.PostID]bool, err error) {
	written = map[blog.PostID]bool{}
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err == nil && !post.Deleted {
			err = s.withPictures(ctx, &post, nil, func(pictures [][]byte) error {
				written[post.ID] = true
				return out.addPost(describe(&post), pictures)
			})
		}
		// NotFound is a post that was deleted after its row was read.
		if err != nil && blog.CodeOf(err) != blog.NotFound {
			return nil, err
		}
	}
	return written, nil
}

// withPictures calls use once it holds all the post's pictures, so that a
// post is never written in part. Each counts against the server's bound meanwhile.
func (s *Service) withPictures(ctx context.Context, post *blog.Post, held [][]byte, use func(pictures [][]byte) error) error {
	if len(held) == len(post.Images) {
		return use(held)
	}
	var later error
	err := s.config.Posts.Send(ctx, post, blog.FileID{Position: len(held), Rendition: blog.Full}, func(data []byte) {
		later = s.withPictures(ctx, post, append(held, data), use)
	})
	return cmp.Or(err, later)
}
