package feed

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/cache"
)

// skipChunk bounds the posts that are held while skipping to a deep page.
const skipChunk = 1000

// reserved counts a page against the memory of the request that it is for.
func reserved(ctx context.Context, page blog.Page, err error) (blog.Page, error) {
	if err != nil {
		return blog.Page{}, err
	}
	return page, budget.Reserve(ctx, page.Size())
}

// page is pageOf for authors who are in no cached authorList.
func (s *Service) page(ctx context.Context, authors []blog.Login, query blog.PageQuery, shows func(author blog.User) bool) (blog.Page, error) {
	return s.pageOf(ctx, plainAuthorList(authors), query, shows)
}

// pageOf returns a page of the posts of a authorList, and of any guests from outside it.
// It asks shows only about authors who reach the page.
//
// Authors are read at different moments. So a page could show a post that was sent while it
// was being made, and lack an earlier one, which a reader who polls would then never get.
// Such a page is made again, up to its newest post: all that came before that is stored by then.
func (s *Service) pageOf(ctx context.Context, authors authorList, query blog.PageQuery, shows func(author blog.User) bool, guests ...blog.Login) (blog.Page, error) {
	var ceiling blog.PostID
	if query.Settled {
		ceiling = blog.FirstPostIDAt(s.config.Now().Add(-blog.SettlingTime))
	}
	suspectFrom := cache.AsOf(ctx)
	if !query.After.IsZero() {
		// The poster's clock may be behind, and a poll that finds something can afford to allow for that.
		suspectFrom = suspectFrom.Add(-blog.SettlingTime)
	}
	page, err := s.pageBelow(ctx, ceiling, authors, guests, query, shows)
	isStart := query.Skip == 0 && query.Before.IsZero()
	if err != nil || !isStart || query.Settled || len(authors.numbers)+len(guests) < 2 || len(page.Posts) == 0 || page.Posts[0].ID.Time().Before(suspectFrom) {
		return page, err
	}
	return s.pageBelow(cache.Renew(ctx), blog.FirstPostIDAt(page.Posts[0].ID.Time().Add(blog.PostIDTick)), authors, guests, query, shows)
}

// pageBelow leaves out the posts from ceiling on, unless that is zero.
func (s *Service) pageBelow(ctx context.Context, ceiling blog.PostID, authors authorList, guests []blog.Login, query blog.PageQuery, shows func(blog.User) bool) (blog.Page, error) {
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
	m.service, m.cached, m.shows = s, s.newest.View(ctx), shows
	switch {
	case !query.After.IsZero():
		m.from, m.ascending = query.After, true
	case query.Before.IsZero() || reachesCeiling(query.Before):
		m.from = ceiling
	default:
		m.from = query.Before
	}
	m.start(authors, guests)

	for left := query.Skip; left > 0; left -= skipChunk {
		if skipped, err := m.take(ctx, min(left, skipChunk)); err != nil || len(skipped) == 0 {
			return blog.Page{}, err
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
