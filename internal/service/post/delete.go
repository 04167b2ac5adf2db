package post

import (
	"cmp"
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Delete removes a post, for its author or an admin. Repeating it is harmless.
func (s *Service) Delete(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	user, err := s.config.Accounts.Get(ctx, author, blog.NotFound)
	if err != nil {
		return err
	}
	if actor.Login != user.Login && !actor.Admin {
		if _, err := s.Get(ctx, actor, author, id); err != nil {
			return err
		}
		return blog.Errorf(blog.Forbidden, "only %q or an admin can delete this post", user.Login)
	}
	return s.remove(ctx, user.Login, id, s.config.Store.DeletePost)
}

// Undo deletes a post that an import made, and marks it so that the import may post it anew.
func (s *Service) Undo(ctx context.Context, author blog.Login, id blog.PostID) error {
	return s.remove(ctx, author, id, s.config.Store.UndoPost)
}

func (s *Service) remove(ctx context.Context, author blog.Login, id blog.PostID, mark func(context.Context, blog.Login, blog.PostID) error) error {
	post, found, err := s.config.Store.Post(ctx, author, id)
	if err != nil || !found {
		return cmp.Or(err, errNoPost)
	}
	err = changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return mark(ctx, author, id) },
		blog.Change{Kind: blog.PostChanged, Login: author, Post: id})
	if err == nil {
		s.freeMedia(context.WithoutCancel(ctx), &post)
		s.config.Dependents.Deleted(context.WithoutCancel(ctx), &post)
	}
	return err
}

// freeMedia only logs a failure: the post is gone, and sweep frees what no post owns.
func (s *Service) freeMedia(ctx context.Context, post *blog.Post) {
	if !post.HasOutsideFiles() {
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
		case post.HasOutsideFiles():
			if err := s.config.Media.Delete(ctx, &post); err != nil {
				return err
			}
		}
	}
	return nil
}
