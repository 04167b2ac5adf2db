package feed

import (
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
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

// Everyone is the feed of a reader who follows all public accounts. All readers
// share its newest posts, so that a page need not look at every author.
type Everyone struct {
	feeds *Service
	// authors lists the public accounts.
	authors func(ctx context.Context) (blog.Logins, error)
	// merged has one entry, which starts at the site's newest post.
	merged *cache.Cache[struct{}, *run]
}

// NewEveryone returns an Everyone.
func NewEveryone(feeds *Service, authors func(ctx context.Context) (blog.Logins, error), cacheBytes int64) *Everyone {
	config := feeds.config
	return &Everyone{feeds: feeds, authors: authors, merged: cache.New(config.Caches, cache.Spec[struct{}, *run]{
		Name: "everyone", MaxBytes: cacheBytes,
		BytesOf:   (*run).bytes,
		ClearedBy: []blog.ChangeKind{blog.PostAdded, blog.PostChanged, blog.UserChanged},
	})}
}

// Page returns a page of the posts of the public accounts that viewer hears.
func (e *Everyone) Page(ctx context.Context, viewer blog.User, query blog.PageQuery) (blog.Page, error) {
	sight := e.feeds.config.Visibility.Sight(ctx, viewer)
	if page, whole, err := e.fromShared(ctx, sight, query); whole || err != nil {
		return reserved(ctx, page, err)
	}
	authors, err := e.publicAccounts(ctx)
	authors = slices.DeleteFunc(authors, func(author blog.Login) bool {
		var finds bool
		if err == nil {
			finds, err = sight.FindsListed(author)
		}
		return !finds
	})
	if err != nil {
		return blog.Page{}, err
	}
	page, err := e.feeds.page(ctx, authors, query, visibility.IsListed)
	return reserved(ctx, page, err)
}

func (e *Everyone) publicAccounts(ctx context.Context) (blog.Logins, error) {
	authors, err := e.authors(ctx)
	if err == nil && len(authors) > MaxPublicAccounts {
		return nil, ErrNoEveryone
	}
	return authors, err
}

// fromShared reports false if the page lies past the posts that readers share.
func (e *Everyone) fromShared(ctx context.Context, sight visibility.Sight, query blog.PageQuery) (page blog.Page, whole bool, err error) {
	cached := e.merged.View(ctx)
	if !cached.InUse() || query.Skip >= mostMerged {
		return page, false, nil
	}
	merged, _ := cached.Peek(struct{}{})
	for held := 0; err == nil; {
		if merged != nil {
			if page, whole, err = sift(merged, sight, query, e.feeds.config.Now()); whole || err != nil || len(merged.posts) >= mostMerged {
				return page, whole, err
			}
			if len(merged.posts) <= held {
				break // The cache is too small to let them grow, or has just been cleared.
			}
			held = len(merged.posts)
		}
		merged, err = cached.Grow(ctx, struct{}{}, func(r *run) bool { return r.complete || len(r.posts) > held }, e.extend)
	}
	return page, false, err
}

func (e *Everyone) extend(ctx context.Context, old *run) (*run, error) {
	authors, err := e.publicAccounts(ctx)
	if err != nil {
		return nil, err
	}
	if old == nil {
		old = &run{}
	}
	page, err := e.feeds.page(ctx, authors, blog.PageQuery{Before: old.edge, Limit: max(firstMerged, len(old.posts))}, visibility.IsListed)
	more := run{edge: old.edge, complete: !page.HasOlder}
	for _, post := range page.Posts {
		more.posts, more.edge = append(more.posts, *post), post.ID
	}
	return new(old.followedBy(more)), err
}

// sift returns a viewer's page of the shared posts. It reports false if they end too soon to tell what the page holds.
func sift(merged *run, sight visibility.Sight, query blog.PageQuery, now time.Time) (_ blog.Page, whole bool, _ error) {
	page, err := blog.CollectPage(query, now, func(span blog.Span) (shown []*blog.Post, end blog.PostID, _ error) {
		if !merged.passes(span.From) {
			return nil, end, nil
		}
		past := merged.past(span.From, span.Ascending)
		for i := 0; i < len(past.posts) && !whole; i++ {
			post := &past.posts[i]
			if finds, err := sight.FindsListed(post.Author); err != nil {
				return nil, end, err
			} else if finds && !query.IsTooNew(post.ID, now) {
				shown = append(shown, post)
			}
			whole = len(shown) > query.Skip+query.Limit
		}
		whole = whole || past.complete
		return shown, end, nil
	})
	return page, whole, err
}
