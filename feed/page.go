package feed

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// skipChunk bounds the posts that are held while skipping to a deep page.
const skipChunk = 1000

// pageOf returns a page of the posts of a plan. It asks only about authors who reach the page.
//
// Authors are read at different moments. So a page could show a post that was sent while it
// was being made, and lack an earlier one, which a reader who polls would then never get.
// Such a page is made again, up to its newest post: all that came before that is stored by then.
func (s *Service) pageOf(ctx context.Context, p plan, query blog.PageQuery) (blog.Page, error) {
	var ceiling blog.PostID
	if query.Settled {
		ceiling = blog.FirstPostIDAt(s.config.Now().Add(-blog.SettlingTime))
	}
	suspectFrom := cache.AsOf(ctx)
	if !query.After.IsZero() {
		// The poster's clock may be behind, and a poll that finds something can afford to allow for that.
		suspectFrom = suspectFrom.Add(-blog.SettlingTime)
	}
	page, err := s.pageBelow(ctx, ceiling, p, query)
	if err != nil {
		return page, err
	}
	isStart := query.Skip == 0 && query.Before.IsZero()
	if !isStart || query.Settled || p.isOneStream() || len(page.Posts) == 0 || page.Posts[0].ID.Time().Before(suspectFrom) {
		return page, nil
	}
	return s.pageBelow(cache.Renew(ctx), blog.FirstPostIDAt(page.Posts[0].ID.Time().Add(blog.PostIDTick)), p, query)
}

// pageBelow leaves out the posts from ceiling on, unless that is zero.
func (s *Service) pageBelow(ctx context.Context, ceiling blog.PostID, p plan, query blog.PageQuery) (blog.Page, error) {
	if query.Skip >= skipChunk {
		leave, err := s.skipping.Enter(ctx, 1)
		if err != nil {
			return blog.Page{}, err
		}
		defer leave()
	}
	reachesCeiling := func(id blog.PostID) bool { return !ceiling.IsZero() && id.Compare(ceiling) >= 0 }
	m := merges.Get().(*merge)
	defer m.finish()
	m.service, m.cached, m.plan = s, s.newest.View(ctx), p
	switch {
	case !query.After.IsZero():
		m.from, m.ascending = query.After, true
	case query.Before.IsZero() || reachesCeiling(query.Before):
		m.from = ceiling
	default:
		m.from = query.Before
	}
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
		posts = slices.DeleteFunc(posts, func(post *blog.Post) bool { return reachesCeiling(post.ID) })
		slices.Reverse(posts)
		return blog.Page{Posts: posts, HasOlder: len(posts) > 0}, err
	}
	// One more than the page shows whether it is the last.
	posts, err := m.take(ctx, query.Limit+1)
	return blog.Page{Posts: posts[:min(len(posts), query.Limit)], HasOlder: len(posts) > query.Limit}, err
}
