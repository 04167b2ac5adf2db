package feed

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// HomeWithOwn is Home with the reader's own posts, whether or not they subscribe to themselves.
func (s *Service) HomeWithOwn(ctx context.Context, reader blog.Login, query blog.PageQuery) (blog.Page, error) {
	authors, err := s.followeesOf(ctx, reader)
	if err != nil {
		return blog.Page{}, err
	}
	if authors.has(reader) {
		return s.pageOf(ctx, authors, query, blog.User.IsActive)
	}
	return s.pageOf(ctx, authors, query, blog.User.IsActive, reader)
}
