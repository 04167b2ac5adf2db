package home

import (
	"cmp"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// MostSearched is how many posts one request for a search looks at.
const MostSearched = 1000

// With returns those of the list's posts whose caption and alt texts have every word of q.
// A page may be short, or empty, though older ones follow. It takes no Skip.
func (l List) With(q string) List {
	return func(query blog.PageQuery) (blog.Page, error) {
		words, err := blog.QueryWords(q, blog.SearchKey)
		switch {
		case err != nil:
			return blog.Page{}, err
		case query.Skip > 0:
			return blog.Page{}, blog.Errorf(blog.InvalidParameter, "a search has no page_number; follow its Link header")
		case query.After.IsZero():
			return l.searchOlder(words, query)
		}
		return l.searchNewer(words, query)
	}
}

func (l List) searchOlder(words []string, query blog.PageQuery) (found blog.Page, _ error) {
	wanted := query.Limit
	query.Limit = blog.MaxPageLimit
	for range MostSearched / query.Limit {
		page, err := l(query)
		if err != nil {
			return blog.Page{}, err
		}
		if query.Before.IsZero() {
			found.Resume = cmp.Or(page.Resume, page.Newest())
		}
		for _, post := range page.Posts {
			if !post.HasWords(words) {
				found.Searched = post.ID
				continue
			}
			if found.HasOlder = len(found.Posts) == wanted; found.HasOlder {
				return found, nil
			}
			found.Posts, found.Searched = append(found.Posts, post), post.ID
		}
		if found.HasOlder = page.HasOlder; !page.HasOlder {
			break
		}
		query.Before = page.Older()
	}
	return found, nil
}

// searchNewer serves a poll, which goes on from the last post that it has looked at.
func (l List) searchNewer(words []string, query blog.PageQuery) (found blog.Page, _ error) {
	wanted := query.Limit
	query.Limit = blog.MaxPageLimit
	for range MostSearched / query.Limit {
		page, err := l(query)
		if err != nil {
			return blog.Page{}, err
		}
		for _, post := range slices.Backward(page.Posts) {
			if len(found.Posts) == wanted {
				return found, nil
			}
			if found.Resume = post.ID; post.HasWords(words) {
				found.Posts, found.HasOlder = slices.Insert(found.Posts, 0, post), true
			}
		}
		if len(page.Posts) < query.Limit {
			break
		}
		query.After = page.Newest()
	}
	return found, nil
}
