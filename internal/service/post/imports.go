package post

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// PublishImport widens the posts of an import as far as each allows. It leaves those that have been edited.
func (s *Service) PublishImport(ctx context.Context, author blog.Login, id blog.ID, asked blog.Visibility) error {
	return s.eachImported(ctx, author, id, func(ctx context.Context, post *blog.Post) error {
		widened := post.Widened(asked)
		if widened == post.Visibility || post.InTrash() {
			return nil
		}
		widen := func(ctx context.Context) error { return s.config.Store.WidenPost(ctx, author, post.ID, asked) }
		if err := changes.Write(ctx, s.config.Notices, widen, changeOf(post)); err != nil {
			return err
		}
		post.Visibility = widened
		s.emitCreated(ctx, post, false)
		return nil
	})
}

// UndoImport deletes the posts of an import, so that its archive can be imported afresh.
func (s *Service) UndoImport(ctx context.Context, author blog.Login, id blog.ID) error {
	return s.eachImported(ctx, author, id, func(ctx context.Context, post *blog.Post) error {
		return s.remove(ctx, post, s.config.Store.UndoPost)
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
