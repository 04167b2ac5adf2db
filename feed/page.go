package feed

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// skipChunk bounds the posts that are held while skipping to a deep page.
const skipChunk = 1000

// pageOf returns a page of the posts of a plan. It asks only about authors who reach the page.
func (s *Service) pageOf(ctx context.Context, p plan, query blog.PageQuery) (blog.Page, error) {
	list := changes.List{Bus: s.config.Notices, Now: s.config.Now(), Concerns: p.isAddedToBy}
	return list.Page(ctx, query, func(ctx context.Context, query blog.PageQuery) (blog.Page, error) { return s.mergePage(ctx, p, query) })
}

func (s *Service) mergePage(ctx context.Context, p plan, query blog.PageQuery) (blog.Page, error) {
	if query.Skip >= skipChunk {
		leave, err := s.skipping.Enter(ctx, 1)
		if err != nil {
			return blog.Page{}, err
		}
		defer leave()
	}
	m := merges.Get().(*merge)
	defer m.finish()
	m.service, m.cached, m.plan = s, s.newest.View(ctx), p
	start := query.Start()
	m.from, m.ascending = start.From, start.Ascending
	m.isJump = query.IsJump
	m.start()

	for left := query.Skip; left > 0; left -= skipChunk {
		skipped, err := m.take(ctx, min(left, skipChunk))
		if err != nil {
			return blog.Page{}, err
		}
		if len(skipped) == 0 {
			return blog.Page{}, nil
		}
	}
	if m.ascending {
		posts, err := m.take(ctx, query.Limit)
		posts = slices.DeleteFunc(posts, func(post *blog.Post) bool { return query.IsTooNew(post.ID) })
		slices.Reverse(posts)
		return blog.Page{Posts: posts, HasOlder: len(posts) > 0}, err
	}
	// One more than the page shows whether it is the last.
	posts, err := m.take(ctx, query.Limit+1)
	return blog.Page{Posts: posts[:min(len(posts), query.Limit)], HasOlder: len(posts) > query.Limit}, err
}
