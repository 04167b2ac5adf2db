package post

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Delete moves an author's own post to the trash, if the site has one, and is otherwise Erase. Repeating it is harmless.
func (s *Service) Delete(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	post, err := s.toDelete(ctx, actor, author, id)
	if err != nil {
		return err
	}
	if actor.Login == post.Author && s.config.TrashTime > 0 && !post.Deleted {
		return s.moveToTrash(ctx, post)
	}
	return s.remove(ctx, post, s.config.Store.DeletePost)
}

// Erase removes a post for good, for its author or an admin who may see it. Repeating it is harmless.
func (s *Service) Erase(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	post, err := s.toDelete(ctx, actor, author, id)
	if err != nil {
		return err
	}
	return s.remove(ctx, post, s.config.Store.DeletePost)
}

func (s *Service) toDelete(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) (*blog.Post, error) {
	user, err := s.config.Accounts.Get(ctx, author, blog.NotFound)
	if err != nil {
		return nil, err
	}
	post, err := s.stored(ctx, user.Login, id)
	if err != nil {
		return nil, err
	}
	if isRepeat := actor.Admin && post.Deleted; actor.Login == user.Login || isRepeat {
		return post, nil
	}
	judged := *post
	if actor.Admin {
		judged.TrashedAt = time.Time{} // The trash must not shelter a post that has been reported.
	}
	visible, err := s.config.Visibility.For(ctx, actor).Sees(user, &judged)
	switch {
	case err != nil:
		return nil, err
	case !visible:
		return nil, errNoPost
	case !actor.Admin:
		return nil, blog.Errorf(blog.Forbidden, "only %q or an admin can delete this post", user.Login)
	}
	return post, nil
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
	return blog.Event{Kind: blog.PostDeleted, Login: post.Author, Post: post.Ref(), Tags: post.ListedTags(), Images: locationsOf(post)}
}

func locationsOf(post *blog.Post) (locations []blog.Image) {
	for i := range post.Images {
		locations = append(locations, post.Images[i].Location())
	}
	return locations
}

// FreeFiles frees what the images of a deleted post, or of none, have outside a post's partition.
func (s *Service) FreeFiles(ctx context.Context, ref blog.PostRef, images []blog.Image) error {
	return s.config.Media.Delete(ctx, &blog.Post{Author: ref.Author, ID: ref.ID, Images: images})
}

// EraseFiles is FreeFiles for all an author's posts. Those that were deleted before have had tasks of their own.
func (s *Service) EraseFiles(ctx context.Context, author blog.Login) error {
	return s.Each(ctx, author, s.config.Media.Delete)
}
