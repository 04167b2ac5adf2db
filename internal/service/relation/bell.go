package relation

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Ring asks for a push of each of an author's new posts. Repeating it is harmless.
func (s *Service) Ring(ctx context.Context, reader, author blog.Login) error {
	bell, err := s.edgeTo(ctx, reader, blog.Bell, author, blog.NotFound)
	if err != nil {
		return err
	}
	follows, err := s.Has(ctx, reader, bell.To)
	if err != nil {
		return err
	}
	if !follows || bell.To == reader {
		return blog.Errorf(blog.Forbidden, "you can be told only of the posts of others whom you subscribe to")
	}
	_, err = s.addAndRecheck(context.WithoutCancel(ctx), bell)
	return err
}

// Silence is the reverse of Ring.
func (s *Service) Silence(ctx context.Context, reader, author blog.Login) error {
	bell, err := s.edgeTo(ctx, reader, blog.Bell, author, blog.NotFound)
	if err != nil {
		return err
	}
	return s.remove(ctx, bell)
}

// Rings reports whether reader has a bell for author. It outlasts their subscription, so that ending one costs no more for it.
func (s *Service) Rings(ctx context.Context, reader, author blog.Login) (bool, error) {
	return s.config.Store.HasEdge(ctx, blog.Bell.From(reader).Edge(author))
}
