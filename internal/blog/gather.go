package blog

import (
	"slices"
	"time"
)

// IsTooNew reports whether q leaves a post out because it has not settled.
func (q PageQuery) IsTooNew(id PostID, now time.Time) bool {
	return q.Settled && !id.Time().Before(now.Add(-SettlingTime))
}

// Gather builds a page from a list of which only some posts are shown. read returns
// those of a span, in its order, and where the next span starts, or zero at the end.
func Gather(query PageQuery, now time.Time, read func(span Span) (shown []*Post, next PostID, err error)) (Page, error) {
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
