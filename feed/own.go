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
	var guests []blog.Login
	if !authors.has(reader) {
		guests = append(guests, reader)
	}
	page, err := s.pageOf(ctx, authors, query, blog.User.IsActive, guests...)
	return reserved(ctx, page, err)
}
