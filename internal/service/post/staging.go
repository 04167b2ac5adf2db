package post

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// lastWrite is how long after its files a post may still be written.
const lastWrite = 15 * time.Minute

// Stage stores the files of a prepared post's one image under a name, for a later draft to use.
// They are freed after blog.UploadLifetime, unless a post has them by then.
func (s *Service) Stage(ctx context.Context, prepared *Prepared, name blog.ID) (blog.Image, error) {
	ctx, holder := context.WithoutCancel(ctx), prepared.Post
	holder.Images[0].Name = name
	if err := s.config.Media.Put(ctx, holder, prepared.Files); err != nil {
		s.Abandon(ctx, holder)
		return blog.Image{}, err
	}
	return holder.Images[0], s.config.Work.Later(ctx, stagedUntil(name), name, abandonmentOf(holder))
}

func stagedUntil(name blog.ID) time.Time { return name.Time().Add(blog.UploadLifetime + lastWrite) }

// Settle notes that a staged image has got its post, or has been freed.
func (s *Service) Settle(name blog.ID) { s.config.Work.Cancel(stagedUntil(name), name) }

// Copy prepares a post of one of another's images.
func (s *Service) Copy(ctx context.Context, from *blog.Post, position int) *Prepared {
	image := from.Images[position]
	image.Media, image.OriginalMedia = "", ""
	copied := &Prepared{Post: &blog.Post{Author: from.Author, Images: []blog.Image{image}}}
	for _, file := range copied.Post.FileIDs() {
		open := func() io.Reader {
			return s.Open(ctx, from, blog.FileID{Position: position, Rendition: file.Rendition}).Whole()
		}
		copied.Files = append(copied.Files, blog.File{FileID: file, Open: open})
	}
	return copied
}

func abandonmentOf(post *blog.Post) blog.Event {
	return blog.Event{Kind: blog.FilesAbandoned, Login: post.Author, Images: locationsOf(post)}
}

// Abandon frees the files of a post whose write has failed, once neither that nor a retry with its key can land.
func (s *Service) Abandon(ctx context.Context, post *blog.Post) {
	if !slices.ContainsFunc(post.Images, func(image blog.Image) bool { return image.Media+image.OriginalMedia != "" }) {
		return
	}
	// A staged image may yet be stored by a second try, and then waits for its post.
	due := stagedUntil(blog.NewID(time.Now()))
	err := s.config.Work.Later(context.WithoutCancel(ctx), due, blog.NewID(time.Now()), abandonmentOf(post))
	if err != nil {
		s.config.Log.WarnContext(ctx, "the files of a post that failed are left for img2web sweep", "error", err)
	}
}

// FreeAbandoned frees the files of a blog.FilesAbandoned, unless a post has them.
func (s *Service) FreeAbandoned(ctx context.Context, event blog.Event) error {
	owner, err := s.WithImage(ctx, event.Login, event.Images[0].Name)
	if err != nil {
		return err
	}
	if owner != nil {
		return nil
	}
	return s.FreeFiles(ctx, blog.PostRef{Author: event.Login}, event.Images)
}

// WithImage returns the author's post that has an image of this name, or nil. It may read them all.
func (s *Service) WithImage(ctx context.Context, author blog.Login, name blog.ID) (*blog.Post, error) {
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(post.Images, func(image blog.Image) bool { return image.Name == name }) {
			return &post, nil
		}
	}
	return nil, nil
}
