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
	// IsJump means that Before is a date, and so may lie far from the pages that have been read.
	IsJump bool
	// After asks for the oldest posts that are newer than it.
	After PostID
	// Settled leaves out the posts of the last SettlingTime, among which others may yet land.
	Settled bool
	// Since is a poller's cursor, if they want the newest posts. The page need have none that is as old.
	Since PostID
	// Ceiling, if set, leaves out the posts from it on. A service sets it, to keep a poll from passing a post that is being written.
	Ceiling PostID
}

// JumpTo asks for the posts from before a time.
func (q *PageQuery) JumpTo(at time.Time) {
	// Ids hold the years from 1582 to 5236.
	year := min(max(at.Year(), 1600), 5000)
	q.Before, q.IsJump = FirstPostIDAt(at.AddDate(year-at.Year(), 0, 0)), true
}

// IsPoll reports whether whoever asks will go on from the page's newest post, having all before it.
func (q PageQuery) IsPoll() bool { return !q.After.IsZero() || !q.Since.IsZero() }

// Page is posts, newest first.
type Page struct {
	Posts []*Post
	// HasOlder is false at the end. A page read by After cannot tell, and says true.
	HasOlder bool
	// Resume, if set, is where to poll from, since a post that is older than the newest may yet be written.
	Resume PostID
	// Searched, if set, is how far back a search has looked, which may be past the page's last post.
	Searched PostID
}

// Older returns the Before of the next page, or zero at the end.
func (p Page) Older() PostID {
	switch {
	case !p.HasOlder:
		return PostID{}
	case p.Searched.IsZero() && len(p.Posts) > 0:
		return p.Posts[len(p.Posts)-1].Place().ID
	}
	return p.Searched
}

// Newest returns the id of the first post, or zero.
func (p Page) Newest() PostID {
	if len(p.Posts) == 0 {
		return PostID{}
	}
	return p.Posts[0].Place().ID
}

// Size is about how much memory the page's posts take.
func (p Page) Size() (total int) {
	for _, post := range p.Posts {
		total += post.Size()
	}
	return total
}

// AsOf gives q the Ceiling that Settled asks for.
func (q PageQuery) AsOf(now time.Time) PageQuery {
	if q.Settled {
		q.Ceiling = FirstPostIDAt(now.Add(-SettlingTime))
	}
	return q
}

// IsTooNew reports whether q's Ceiling leaves a post out.
func (q PageQuery) IsTooNew(id PostID) bool { return !q.Ceiling.IsZero() && id.Compare(q.Ceiling) >= 0 }

// Start returns the first span to read, without its Limit.
func (q PageQuery) Start() Span {
	switch {
	case !q.After.IsZero():
		return Span{From: q.After, Ascending: true}
	case q.Before.IsZero() || q.IsTooNew(q.Before):
		return Span{From: q.Ceiling}
	}
	return Span{From: q.Before}
}

// CollectPage builds a page from a list of which only some posts are shown. read returns
// those of a span, in its order, and where the next span starts, or zero at the end.
func CollectPage(query PageQuery, read func(span Span) (shown []*Post, next PostID, err error)) (Page, error) {
	span := query.Start()
	span.Limit = min(query.Skip+query.Limit+1, PageSize)
	var posts []*Post
	for skip := query.Skip; len(posts) <= query.Limit; span.Limit = min(2*span.Limit, PageSize) {
		shown, next, err := read(span)
		if err != nil {
			return Page{}, err
		}
		shown = slices.DeleteFunc(shown, func(post *Post) bool { return query.IsTooNew(post.ID) })
		skipped := min(skip, len(shown))
		posts, skip = append(posts, shown[skipped:]...), skip-skipped
		if span.From = next; next.IsZero() || query.IsTooNew(next) {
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

// Order is negative if the span has a before b.
func (s Span) Order(a, b PostID) int {
	if s.Ascending && !s.From.IsZero() {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// Of returns the span's part of some pointers, which may be in any order and be repeated. It reorders them.
func (s Span) Of(refs []PostRef) []PostRef {
	refs = slices.DeleteFunc(refs, func(ref PostRef) bool { return !s.From.IsZero() && s.Order(s.From, ref.ID) >= 0 })
	slices.SortFunc(refs, func(a, b PostRef) int { return s.Order(a.ID, b.ID) })
	refs = slices.Compact(refs)
	return refs[:min(len(refs), s.Limit)]
}
