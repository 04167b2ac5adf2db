package blog

import (
	"slices"
	"time"
)

// SettlingTime is how long a post is given to be stored, from the time in its id.
const SettlingTime = 10 * time.Second

// Limits on paging.
const (
	DefaultPageLimit = 10
	MaxPageLimit     = 100
	// MaxSkip bounds page_number × limit, since a skipped post is still read.
	MaxSkip = 100_000
)

// PageQuery asks for up to Limit posts. At most one of Skip, Before and After is set.
type PageQuery struct {
	Limit int
	// Skip passes over the newest posts.
	Skip int
	// Before asks for the newest posts that are older than it.
	Before PostID
	// After asks for the oldest posts that are newer than it.
	After PostID
	// Settled leaves out the posts of the last SettlingTime, among which others may yet land.
	Settled bool
}

// Page is posts, newest first.
type Page struct {
	Posts []*Post
	// HasOlder is false at the end. A page read by After cannot tell, and says true.
	HasOlder bool
}

// Size is about how much memory the page's posts take.
func (p Page) Size() (total int) {
	for _, post := range p.Posts {
		total += post.Size()
	}
	return total
}

// IsTooNew reports whether q leaves a post out because it has not settled.
func (q PageQuery) IsTooNew(id PostID, now time.Time) bool {
	return q.Settled && !id.Time().Before(now.Add(-SettlingTime))
}

// CollectPage builds a page from a list of which only some posts are shown. read returns
// those of a span, in its order, and where the next span starts, or zero at the end.
func CollectPage(query PageQuery, now time.Time, read func(span Span) (shown []*Post, next PostID, err error)) (Page, error) {
	span := Span{From: query.Before, Limit: min(query.Skip+query.Limit+1, PageSize)}
	if !query.After.IsZero() {
		span.From, span.Ascending = query.After, true
	}
	var posts []*Post
	for skip := query.Skip; len(posts) <= query.Limit; span.Limit = min(2*span.Limit, PageSize) {
		shown, next, err := read(span)
		if err != nil {
			return Page{}, err
		}
		shown = slices.DeleteFunc(shown, func(post *Post) bool { return query.IsTooNew(post.ID, now) })
		skipped := min(skip, len(shown))
		posts, skip = append(posts, shown[skipped:]...), skip-skipped
		if span.From = next; next.IsZero() {
			break
		}
	}
	page := Page{Posts: posts[:min(len(posts), query.Limit)], HasOlder: len(posts) > query.Limit}
	if span.Ascending {
		slices.Reverse(page.Posts)
		page.HasOlder = len(posts) > 0
	}
	return page, nil
}
