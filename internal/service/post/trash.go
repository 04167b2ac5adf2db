package post

import (
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

var errNotInTrash = blog.Errorf(blog.NotFound, "there is no such post in your trash; it may have been erased")

// TrashTime is how long the trash keeps a post, and 0 on a site without one.
func (s *Service) TrashTime() time.Duration { return s.config.TrashTime }

// ExpiryOf returns when a post in the trash is to be erased.
func (s *Service) ExpiryOf(post *blog.Post) time.Time { return post.TrashedAt.Add(s.config.TrashTime) }

func (s *Service) isRestorable(post *blog.Post) bool {
	return post.InTrash() && s.ExpiryOf(post).After(s.config.Now())
}

func (s *Service) moveToTrash(ctx context.Context, post *blog.Post) error {
	if post.InTrash() {
		return nil
	}
	trashed := *post
	trashed.TrashedAt = s.config.Now().UTC().Truncate(time.Millisecond)
	if err := s.expireLater(ctx, &trashed); err != nil {
		return err
	}
	return s.setTrashed(ctx, post, trashed.TrashedAt)
}

func (s *Service) setTrashed(ctx context.Context, old *blog.Post, at time.Time) error {
	changed := *old
	changed.TrashedAt = at
	edit := func(ctx context.Context) error {
		return s.config.Store.EditPost(ctx, old.Author, old.ID, blog.Edit{TrashedAt: &at})
	}
	if err := s.change(ctx, old, &changed, edit); err != nil {
		return err
	}
	s.config.Work.Emit(ctx, blog.Event{Kind: blog.PostEdited, Login: old.Author, Post: old.Ref(), Tags: old.ListedTags()})
	return nil
}

// longestWait makes a post's task look again, since the setting may have changed.
const longestWait = 7 * 24 * time.Hour

func (s *Service) expireLater(ctx context.Context, post *blog.Post) error {
	wait := max(0, min(s.ExpiryOf(post).Sub(s.config.Now()), longestWait))
	return s.config.Work.Later(ctx, time.Now().Add(wait), blog.ID(post.ID), blog.Event{Kind: blog.TrashExpired, Login: post.Author, Post: post.Ref()})
}

// Expire erases a post that has been in the trash for its time, and otherwise sees to that later.
func (s *Service) Expire(ctx context.Context, ref blog.PostRef) error {
	post, err := s.stored(ctx, ref.Author, ref.ID)
	switch {
	case err != nil:
		return blog.IgnoreNotFound(err)
	case s.isRestorable(post):
		return s.expireLater(ctx, post)
	}
	return s.EraseIfExpired(ctx, post)
}

// EraseIfExpired is the part of Expire that stores no task.
func (s *Service) EraseIfExpired(ctx context.Context, post *blog.Post) error {
	if !post.InTrash() || s.isRestorable(post) {
		return nil
	}
	return s.remove(ctx, post, deletionOf(post), s.config.Store.DeletePost)
}

// GetTrashed returns a post from the viewer's own trash.
func (s *Service) GetTrashed(ctx context.Context, viewer blog.User, author blog.Login, id blog.PostID) (Seen, error) {
	return s.get(ctx, author, id, s.inTrashOf(viewer))
}

func (s *Service) inTrashOf(viewer blog.User) test {
	return func(author blog.User, post *blog.Post) (bool, error) {
		return visibility.Owns(viewer, author) && s.isRestorable(post), nil
	}
}

// Trash returns a page of the owner's, in the order of the posts' own dates.
func (s *Service) Trash(ctx context.Context, owner blog.User, query blog.PageQuery) (blog.Page, error) {
	inventory, err := s.Inventory(ctx, owner.Login)
	if err != nil {
		return blog.Page{}, err
	}
	read := func(span blog.Span) (refs []blog.PostRef, _ error) {
		inOrder := slices.Backward(inventory.Trash)
		if span.Ascending && !span.From.IsZero() {
			inOrder = slices.All(inventory.Trash)
		}
		for _, trashed := range inOrder {
			order := trashed.ID.Compare(span.From)
			if isPast := span.From.IsZero() || order != 0 && order > 0 == span.Ascending; isPast && len(refs) < span.Limit {
				refs = append(refs, blog.PostRef{Author: owner.Login, ID: trashed.ID})
			}
		}
		return refs, nil
	}
	return collect(query.AsOf(s.config.Now()), read, func(refs []blog.PostRef) ([]*blog.Post, error) { return s.getAll(ctx, refs, s.inTrashOf(owner)) })
}

// Untrash brings a post back as it was, with its likes and comments. Repeating it is harmless.
func (s *Service) Untrash(ctx context.Context, owner blog.User, id blog.PostID) error {
	defer s.trashing.Lock(blog.PostRef{Author: owner.Login, ID: id})()
	post, err := s.stored(ctx, owner.Login, id)
	switch {
	case err != nil:
		return err
	case !post.IsGone():
		return nil
	case !s.isRestorable(post):
		return errNotInTrash
	}
	return s.setTrashed(ctx, post, time.Time{})
}

// EraseTrashed erases a post in the owner's trash. Repeating it is harmless.
func (s *Service) EraseTrashed(ctx context.Context, owner blog.Login, id blog.PostID) error {
	defer s.trashing.Lock(blog.PostRef{Author: owner, ID: id})()
	post, err := s.stored(ctx, owner, id)
	if err != nil {
		return err
	}
	if !post.IsGone() {
		return errNotInTrash
	}
	return s.remove(ctx, post, deletionOf(post), s.config.Store.DeletePost)
}

// EmptyTrash erases all that is in the owner's.
func (s *Service) EmptyTrash(ctx context.Context, owner blog.Login) error {
	return s.Each(context.WithoutCancel(ctx), owner, func(ctx context.Context, post *blog.Post) error {
		if !post.InTrash() {
			return nil
		}
		return blog.IgnoreNotFound(s.EraseTrashed(ctx, owner, post.ID))
	})
}
