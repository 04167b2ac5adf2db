package home

import (
	"cmp"
	"context"
	"slices"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
)

// WithReposts is Of with what those people have reposted.
func (s *Service) WithReposts(ctx context.Context, viewer blog.User) List {
	return s.resolved(ctx, viewer, s.of(ctx, viewer, feed.Home.WithReposts()))
}

// FeedWithReposts returns a source's posts and reposts. It takes no Skip.
func (s *Service) FeedWithReposts(ctx context.Context, viewer blog.User, source feed.Source) List {
	return s.resolved(ctx, viewer, func(query blog.PageQuery) (blog.Page, error) {
		return s.config.Feed.Page(ctx, viewer, source.WithReposts(), query)
	})
}

// resolved shows each repost among some rows as its post. It reads on past those that it drops, since apps take a short page for the last.
func (s *Service) resolved(ctx context.Context, viewer blog.User, list List) List {
	return func(query blog.PageQuery) (page blog.Page, _ error) {
		if query.Skip > 0 {
			return page, blog.Errorf(blog.InvalidParameter, "a list with reposts has no page_number; follow its Link header")
		}
		isAscending := !query.After.IsZero()
		for isMore := true; isMore && len(page.Posts) < query.Limit; {
			rows, err := list(query)
			if err != nil {
				return blog.Page{}, err
			}
			shown, err := s.config.Posts.Reposted(ctx, viewer, rows.Posts)
			if err != nil {
				return blog.Page{}, err
			}
			if isAscending {
				page.Posts, query.After = slices.Concat(shown, page.Posts), rows.Newest()
			} else {
				page.Posts, query.Before = append(page.Posts, shown...), rows.Older()
			}
			page.HasOlder, page.Resume = rows.HasOlder, cmp.Or(page.Resume, rows.Resume)
			isMore = rows.HasOlder && len(rows.Posts) == query.Limit
		}
		extra := max(0, len(page.Posts)-query.Limit)
		if isAscending {
			return blog.Page{Posts: page.Posts[extra:], HasOlder: len(page.Posts) > 0, Resume: page.Resume}, nil
		}
		return blog.Page{Posts: page.Posts[:len(page.Posts)-extra], HasOlder: page.HasOlder || extra > 0, Resume: page.Resume}, nil
	}
}
