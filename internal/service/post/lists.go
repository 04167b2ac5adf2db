package post

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Pointers is a list that leads to posts, in the order of their ids. Any pointer may be stale.
type Pointers struct {
	// Read's result is not changed.
	Read func(ctx context.Context, span blog.Span) ([]blog.PostRef, error)
	List visibility.List
	// Holds, if set, says whether a post still belongs on the list.
	Holds func(post *blog.Post) bool
}

// Resolve returns viewer's page of the posts that pointers lead to.
func (s *Service) Resolve(ctx context.Context, viewer blog.User, pointers Pointers, query blog.PageQuery) (blog.Page, error) {
	filter := s.config.Visibility.For(ctx, viewer)
	list := changes.List{Bus: s.config.Notices, Now: s.config.Now(), Concerns: func(change blog.Change) bool {
		return pointers.List == visibility.SiteList && change.Kind == blog.PostAdded && change.Visibility == blog.Public
	}}
	return list.Page(ctx, query, func(ctx context.Context, query blog.PageQuery) (blog.Page, error) {
		read := func(span blog.Span) ([]blog.PostRef, error) { return pointers.Read(ctx, span) }
		return collect(query, read, func(refs []blog.PostRef) ([]*blog.Post, error) { return s.listed(ctx, filter, pointers, refs) })
	})
}

// listed returns those of the posts that belong on a list. It reads none whose author does not.
func (s *Service) listed(ctx context.Context, filter *visibility.Filter, pointers Pointers, refs []blog.PostRef) ([]*blog.Post, error) {
	logins := make([]blog.Login, len(refs))
	for i, ref := range refs {
		logins[i] = ref.Author
	}
	authors, err := s.config.Accounts.FindAll(ctx, logins)
	if err != nil {
		return nil, err
	}
	holds := func(post *blog.Post) bool { return pointers.Holds == nil || pointers.Holds(post) }
	cached, bytes := s.posts.View(ctx), 0
	var posts []*blog.Post
	var uncached []blog.PostRef
	for i, ref := range refs {
		selection, err := filter.Select(pointers.List, authors[i])
		if err != nil {
			return nil, err
		}
		switch post, isCached := cached.Peek(ref); {
		case selection == 0:
		case !isCached:
			uncached = append(uncached, ref)
		case selection.Includes(post) && holds(post):
			posts, bytes = append(posts, post), bytes+post.Size()
		}
	}
	if uncached != nil {
		more, err := s.getAll(ctx, uncached, func(author blog.User, post *blog.Post) (bool, error) {
			belongs, err := filter.Lists(pointers.List, author, post)
			return belongs && holds(post), err
		})
		if err != nil {
			return nil, err
		}
		posts = append(posts, more...)
	}
	return posts, budget.Reserve(ctx, bytes)
}

// collect builds a page from pointers, and from get, which returns their posts in any order.
func collect(query blog.PageQuery, read func(blog.Span) ([]blog.PostRef, error), get func([]blog.PostRef) ([]*blog.Post, error)) (blog.Page, error) {
	return blog.CollectPage(query, func(span blog.Span) (posts []*blog.Post, next blog.PostID, err error) {
		refs, err := read(span)
		if err != nil {
			return nil, next, err
		}
		if len(refs) == span.Limit {
			next = refs[len(refs)-1].ID
		}
		posts, err = get(refs)
		slices.SortFunc(posts, func(a, b *blog.Post) int { return span.Order(a.ID, b.ID) })
		return posts, next, err
	})
}

// scannedAtOnce bounds the posts that Scan holds, besides those that it has found.
const scannedAtOnce = 128

// Scan returns viewer's page of those of an author's posts that match. It may read them all.
func (s *Service) Scan(ctx context.Context, viewer blog.User, author blog.Login, list visibility.List, matches func(*blog.Post) bool, query blog.PageQuery) (blog.Page, error) {
	user, err := s.config.Accounts.Get(ctx, author, blog.NotFound)
	if err != nil {
		return blog.Page{}, err
	}
	filter := s.config.Visibility.For(ctx, viewer)
	selection, err := filter.Select(list, user)
	if err != nil {
		return blog.Page{}, err
	}
	if selection == 0 {
		return blog.Page{}, filter.CheckLists(user)
	}
	posts := changes.List{Bus: s.config.Notices, Now: s.config.Now(), Concerns: func(change blog.Change) bool {
		return change.Kind == blog.PostAdded && change.Login == user.Login
	}}
	return posts.Page(ctx, query, func(ctx context.Context, query blog.PageQuery) (blog.Page, error) {
		return s.scan(ctx, user.Login, func(post *blog.Post) bool { return selection.Includes(post) && matches(post) }, query)
	})
}

func (s *Service) scan(ctx context.Context, author blog.Login, matches func(*blog.Post) bool, query blog.PageQuery) (blog.Page, error) {
	return blog.CollectPage(query, func(span blog.Span) (found []*blog.Post, next blog.PostID, _ error) {
		span.Limit = min(span.Limit, scannedAtOnce)
		rows, err := s.config.Store.Posts(ctx, author, span)
		if err != nil {
			return nil, next, err
		}
		for _, row := range rows {
			if err := budget.Reserve(ctx, row.Size()); err != nil {
				return nil, next, err
			}
			if matches(&row) {
				found = append(found, &row)
			}
		}
		if len(rows) == span.Limit {
			next = rows[len(rows)-1].ID
		}
		return found, next, nil
	})
}

// Reposted puts in place of each repost among some rows a copy of its post, or nothing if that is not for viewer.
func (s *Service) Reposted(ctx context.Context, viewer blog.User, rows []*blog.Post) ([]*blog.Post, error) {
	var refs []blog.PostRef
	for _, row := range rows {
		if row.RepostOf != nil && !slices.Contains(refs, *row.RepostOf) {
			refs = append(refs, *row.RepostOf)
		}
	}
	if refs == nil {
		return rows, nil
	}
	filter := s.config.Visibility.For(ctx, viewer)
	posts, err := s.getAll(ctx, refs, func(author blog.User, post *blog.Post) (bool, error) {
		return s.config.Visibility.ShowsReposted(filter, author, post)
	})
	var shown []*blog.Post
	for _, row := range rows {
		if row.RepostOf == nil {
			shown = append(shown, row)
		} else if i := slices.IndexFunc(posts, func(post *blog.Post) bool { return post.Ref() == *row.RepostOf }); i >= 0 {
			copied := *posts[i]
			copied.Via = new(row.Ref())
			shown = append(shown, &copied)
		}
	}
	return shown, err
}
