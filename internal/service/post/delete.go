package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Delete removes a post, for its author or an admin who may see it. Repeating it is harmless.
func (s *Service) Delete(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	user, err := s.config.Accounts.Get(ctx, author, blog.NotFound)
	if err != nil {
		return err
	}
	post, err := s.stored(ctx, user.Login, id)
	if err != nil {
		return err
	}
	if isRepeat := actor.Admin && post.Deleted; actor.Login != user.Login && !isRepeat {
		visible, err := s.config.Visibility.For(ctx, actor).Sees(user, post)
		switch {
		case err != nil:
			return err
		case !visible:
			return errNoPost
		case !actor.Admin:
			return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this post", user.Login)
		}
	}
	return s.remove(ctx, post, s.config.Store.DeletePost)
}

// Undo deletes a post that an import made, and marks it so that the import may post it anew.
func (s *Service) Undo(ctx context.Context, author blog.Login, id blog.PostID) error {
	post, err := s.stored(ctx, author, id)
	if err != nil {
		return err
	}
	return s.remove(ctx, post, s.config.Store.UndoPost)
}

// stored also finds the remains of a deleted post.
func (s *Service) stored(ctx context.Context, author blog.Login, id blog.PostID) (*blog.Post, error) {
	post, found, err := s.config.Store.Post(ctx, author, id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errNoPost
	}
	return &post, nil
}

func (s *Service) remove(ctx context.Context, post *blog.Post, mark func(context.Context, blog.Login, blog.PostID) error) error {
	return s.config.Work.Commit(ctx, deletionOf(post), func(ctx context.Context) error {
		return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return mark(ctx, post.Author, post.ID) }, changeOf(post))
	})
}

func deletionOf(post *blog.Post) blog.Event {
	return blog.Event{
		Kind: blog.PostDeleted, Login: post.Author, Post: post.Ref(), Tags: post.ListedTags(),
		Files: blog.Files{Media: post.Media, Originals: post.Originals, Images: len(post.Images)},
	}
}

// FreeFiles frees what a deleted post had outside the database.
func (s *Service) FreeFiles(ctx context.Context, ref blog.PostRef, files blog.Files) error {
	post := &blog.Post{
		Author: ref.Author, ID: ref.ID, Media: files.Media, Originals: files.Originals,
		Images: make([]blog.Image, files.Images), Deleted: files.Images == 0,
	}
	if !post.HasOutsideFiles() {
		return nil
	}
	return s.config.Media.Delete(ctx, post)
}

// EraseFiles frees what all an author's posts have outside the database. Those
// that were deleted before have had tasks of their own, and their store may have been retired.
func (s *Service) EraseFiles(ctx context.Context, author blog.Login) error {
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return err
		}
		if post.Deleted || !post.HasOutsideFiles() {
			continue
		}
		if err := s.config.Media.Delete(ctx, &post); err != nil {
			return err
		}
	}
	return nil
}
