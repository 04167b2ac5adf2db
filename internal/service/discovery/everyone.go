package discovery

import (
	"context"
	"slices"
	"sort"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// cachedPointers is how many of Everyone's newest pointers all readers share.
const cachedPointers = 256

// Everyone returns a page of the public posts of all public accounts.
func (s *Service) Everyone(ctx context.Context, viewer blog.User, query blog.PageQuery) (blog.Page, error) {
	if err := s.config.Visibility.CheckMember(viewer); err != nil {
		return blog.Page{}, err
	}
	return s.config.Posts.Resolve(ctx, viewer, post.Pointers{Read: s.listed, List: visibility.SiteList}, query)
}

// listed takes the pending pointers first, since one is stored before it stops being pending.
func (s *Service) listed(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
	cached := s.newest.View(ctx)
	s.pending.awaitUnheard()
	pending := s.pending.all()
	if cached.InUse() {
		newest, err := cached.Get(ctx, struct{}{}, func(ctx context.Context) ([]blog.PostRef, error) {
			return s.config.Store.Listed(ctx, blog.Span{Limit: cachedPointers})
		})
		if err != nil {
			return nil, err
		}
		if stored, isWhole := partOf(newest, span); isWhole {
			return span.Of(slices.Concat(pending, stored)), nil
		}
	}
	stored, err := s.config.Store.Listed(ctx, span)
	return span.Of(append(stored, pending...)), err
}

// partOf returns the newest pointers that are in a span, and reports whether the span has no others.
func partOf(newest []blog.PostRef, span blog.Span) (part []blog.PostRef, isWhole bool) {
	isAll, passed := len(newest) < cachedPointers, 0
	if !span.From.IsZero() {
		passed = sort.Search(len(newest), func(i int) bool { return newest[i].ID.Compare(span.From) < 0 })
		if span.Ascending {
			return newest[:passed], isAll || passed < len(newest)
		}
	}
	part = newest[passed:min(passed+span.Limit, len(newest))]
	return part, isAll || len(part) == span.Limit
}
