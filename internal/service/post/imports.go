package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// PublishImport widens the posts of an import as far as each allows. It leaves those that have been edited.
func (s *Service) PublishImport(ctx context.Context, author blog.Login, id blog.ID, asked blog.Visibility) error {
	return s.eachImported(ctx, author, id, func(ctx context.Context, post *blog.Post) error {
		widened := post.Widened(asked)
		if widened == post.Visibility || post.InTrash() {
			return nil
		}
		hold, err := s.holds(ctx, author, widened)
		if err != nil {
			return err
		}
		changed := *post
		changed.Visibility, changed.Held = widened, post.Held || hold
		if err := s.change(ctx, post, &changed, func(ctx context.Context) error { return s.widen(ctx, &changed, asked) }); err != nil {
			return err
		}
		s.emitCreated(ctx, &changed, false)
		return nil
	})
}

// widen holds the post first, so that nobody sees it in between.
func (s *Service) widen(ctx context.Context, post *blog.Post, asked blog.Visibility) error {
	if post.Held {
		if err := s.config.Store.EditPost(ctx, post.Author, post.ID, blog.Edit{Hold: true}); err != nil {
			return err
		}
	}
	return s.config.Store.WidenPost(ctx, post.Author, post.ID, asked)
}

// UndoImport deletes the posts of an import, so that its archive can be imported afresh.
func (s *Service) UndoImport(ctx context.Context, author blog.Login, id blog.ID) error {
	return s.eachImported(ctx, author, id, func(ctx context.Context, post *blog.Post) error {
		return s.remove(ctx, post, deletionOf(post), s.config.Store.UndoPost)
	})
}

func (s *Service) eachImported(ctx context.Context, author blog.Login, id blog.ID, do func(context.Context, *blog.Post) error) error {
	return s.Each(ctx, author, func(ctx context.Context, post *blog.Post) error {
		if post.Deleted || post.Origin.Import != id {
			return nil
		}
		return do(ctx, post)
	})
}
