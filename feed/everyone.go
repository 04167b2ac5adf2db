package feed

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// MaxPublicAccounts is the largest site that has Everyone. It is also the most that one reader may follow.
	MaxPublicAccounts = 10_000
	// The merged posts grow by doubling, from firstMerged to mostMerged. Older pages are merged for each reader.
	firstMerged, mostMerged = 64, 1024
)

// ErrNoEveryone is the answer of a site that is too large for Everyone.
var ErrNoEveryone = blog.Errorf(blog.NotFound, "this site has more than %d public accounts, which is too many to show everyone's posts", MaxPublicAccounts)

// everyonePage is the feed of a reader who follows all public accounts. All readers
// share its newest posts, so that a page need not look at every author.
func (s *Service) everyonePage(ctx context.Context, viewer blog.User, query blog.PageQuery) (blog.Page, error) {
	filter := s.config.Visibility.For(ctx, viewer)
	page, whole, err := s.sharedPage(ctx, filter, query)
	if err != nil {
		return page, err
	}
	if whole {
		return page, nil
	}
	listed, err := s.publicAccounts(ctx)
	if err != nil {
		return page, err
	}
	var authors blog.Logins
	for _, author := range listed {
		ignored, err := filter.Ignores(author)
		if err != nil {
			return page, err
		}
		if !ignored {
			authors = append(authors, author)
		}
	}
	return s.pageOf(ctx, sitePlan(authors), query)
}

func sitePlan(authors blog.Logins) plan {
	return plan{authors: plainAuthorList(authors), selection: visibility.ForSite, shows: visibility.IsListed}
}

func (s *Service) publicAccounts(ctx context.Context) (blog.Logins, error) {
	authors, err := s.config.Listed(ctx)
	if len(authors) > MaxPublicAccounts {
		return nil, ErrNoEveryone
	}
	return authors, err
}

// sharedPage reports false if the page lies past the posts that readers share.
func (s *Service) sharedPage(ctx context.Context, filter *visibility.Filter, query blog.PageQuery) (page blog.Page, whole bool, err error) {
	cached := s.everyone.View(ctx)
	if !cached.InUse() || query.Skip >= mostMerged {
		return page, false, nil
	}
	merged, _ := cached.Peek(struct{}{})
	for held := 0; ; {
		if merged != nil {
			if page, whole, err = sift(merged, filter, query, s.config.Now()); err != nil {
				return page, false, err
			}
			// If they have not grown, the cache is too small for that or has just been cleared.
			if whole || len(merged.posts) >= mostMerged || len(merged.posts) <= held {
				return page, whole, nil
			}
			held = len(merged.posts)
		}
		merged, err = cached.Grow(ctx, struct{}{}, func(r *run) bool { return r.complete || len(r.posts) > held }, s.extendShared)
		if err != nil {
			return page, false, err
		}
	}
}

func (s *Service) extendShared(ctx context.Context, old *run) (*run, error) {
	authors, err := s.publicAccounts(ctx)
	if err != nil {
		return nil, err
	}
	if old == nil {
		old = &run{}
	}
	page, err := s.pageOf(ctx, sitePlan(authors), blog.PageQuery{Before: old.edge, Limit: max(firstMerged, len(old.posts))})
	more := run{edge: old.edge, complete: !page.HasOlder}
	for _, post := range page.Posts {
		more.posts, more.edge = append(more.posts, *post), post.ID
	}
	return new(old.followedBy(more)), err
}

// sift returns a viewer's page of the shared posts. It reports false if they end too soon to tell what the page holds.
func sift(merged *run, filter *visibility.Filter, query blog.PageQuery, now time.Time) (_ blog.Page, whole bool, _ error) {
	page, err := blog.CollectPage(query, now, func(span blog.Span) (shown []*blog.Post, end blog.PostID, _ error) {
		if !merged.passes(span.From) {
			return nil, end, nil
		}
		past := merged.past(span.From, span.Ascending)
		for i := 0; i < len(past.posts) && !whole; i++ {
			post := &past.posts[i]
			ignored, err := filter.Ignores(post.Author)
			if err != nil {
				return nil, end, err
			}
			if !ignored && !query.IsTooNew(post.ID, now) {
				shown = append(shown, post)
			}
			whole = len(shown) > query.Skip+query.Limit
		}
		whole = whole || past.complete
		return shown, end, nil
	})
	return page, whole, err
}
