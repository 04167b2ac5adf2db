package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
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
	return s.erase(ctx, actor, post)
}

// Erase removes a post for good, for its author or a moderator. Repeating it is harmless.
func (s *Service) Erase(ctx context.Context, actor blog.User, author blog.Login, id blog.PostID) error {
	post, err := s.toDelete(ctx, actor, author, id)
	if err != nil {
		return err
	}
	return s.erase(ctx, actor, post)
}

func (s *Service) erase(ctx context.Context, actor blog.User, post *blog.Post) error {
	if actor.Login == post.Author || post.Deleted {
		return s.remove(ctx, post, deletionOf(post), s.config.Store.DeletePost)
	}
	return s.overrule(ctx, actor, post, blog.PostRemoved, blog.RemovalNotification)
}

// overrule erases a post as a moderator, which is recorded and told to its author.
func (s *Service) overrule(ctx context.Context, actor blog.User, post *blog.Post, action blog.Action, notice blog.NotificationType) error {
	if err := s.config.Audit.Record(ctx, actor, actOn(post, action)); err != nil {
		return err
	}
	deletion := deletionOf(post)
	deletion.Notice = notice
	return s.remove(ctx, post, deletion, s.config.Store.DeletePost)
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
	filter := s.config.Visibility.For(ctx, actor)
	if actor.Login == user.Login || filter.MayRemove(post) {
		return post, nil
	}
	visible, err := filter.Sees(user, post)
	if err != nil {
		return nil, err
	}
	if !visible {
		return nil, errNoPost
	}
	return nil, blog.Errorf(blog.Forbidden, "only %q or a moderator can delete this post", user.Login)
}

// IsRemovable reports whether a post is there for a moderator to erase, whether or not they see it.
func (s *Service) IsRemovable(ctx context.Context, actor blog.User, ref blog.PostRef) (bool, error) {
	post, found, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
	return found && !post.Deleted && s.config.Visibility.For(ctx, actor).MayRemove(&post), err
}

// Undo deletes a post that an import made, and marks it so that the import may post it anew.
func (s *Service) Undo(ctx context.Context, author blog.Login, id blog.PostID) error {
	post, err := s.stored(ctx, author, id)
	if err != nil {
		return err
	}
	return s.remove(ctx, post, deletionOf(post), s.config.Store.UndoPost)
}

// stored also finds the remains of a deleted post.
func (s *Service) stored(ctx context.Context, author blog.Login, id blog.PostID) (*blog.Post, error) {
	post, found, err := s.config.Store.Post(ctx, author, id)
	if err != nil {
		return nil, err
	}
	if !found || post.RepostOf != nil {
		return nil, errNoPost
	}
	return &post, nil
}

func (s *Service) remove(ctx context.Context, post *blog.Post, deletion blog.Event, mark func(context.Context, blog.Login, blog.PostID) error) error {
	remains := &blog.Post{Author: post.Author, ID: post.ID, Deleted: true}
	return s.config.Work.Commit(ctx, deletion, func(ctx context.Context) error {
		return s.change(ctx, post, remains, func(ctx context.Context) error { return mark(ctx, post.Author, post.ID) })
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
