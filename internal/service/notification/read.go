package notification

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// Seen is a notification that its recipient may see.
type Seen struct {
	blog.Notification
	By blog.User
	// About is the post, if there is one, and Audience its effective visibility. Text and FollowersOnly are the comment's.
	About         *blog.Post
	Audience      blog.Visibility
	Text          string
	FollowersOnly bool
	Read          bool

	author blog.User
}

const firstRows, mostRows = 32, 1024

// List yields viewer's notifications past an id, newest first unless ascending. A zero id starts at the newest.
func (s *Service) List(ctx context.Context, viewer blog.User, from blog.PostID, ascending bool) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		through, err := s.ReadThrough(ctx, viewer)
		if err != nil {
			yield(Seen{}, err)
			return
		}
		s.walk(ctx, viewer, from, ascending, through)(yield)
	}
}

func (s *Service) walk(ctx context.Context, viewer blog.User, from blog.PostID, ascending bool, readThrough blog.PostID) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		span := blog.Span{From: from, Ascending: ascending && !from.IsZero(), Limit: firstRows}
		for ; ; span.Limit = min(2*span.Limit, mostRows) {
			rows, err := s.config.Store.Notifications(ctx, viewer.Login, span)
			if err != nil {
				yield(Seen{}, err)
				return
			}
			for n, err := range s.show(ctx, viewer, rows, readThrough) {
				if err != nil {
					yield(Seen{}, err)
					return
				}
				if !yield(n, nil) {
					return
				}
			}
			if len(rows) < span.Limit {
				return
			}
			span.From = rows[len(rows)-1].ID
		}
	}
}

// Page returns viewer's notifications as a feed's posts are paged, newest first.
func (s *Service) Page(ctx context.Context, viewer blog.User, query blog.PageQuery) (page []Seen, hasOlder bool, _ error) {
	ascending, skip := !query.After.IsZero(), query.Skip
	for n, err := range s.List(ctx, viewer, cmp.Or(query.After, query.Before), ascending) {
		if err != nil {
			return nil, false, err
		}
		if hasOlder = len(page) == query.Limit; hasOlder {
			break
		}
		if query.IsTooNew(n.ID, s.config.Now()) {
			continue
		}
		if skip--; skip < 0 {
			page = append(page, n)
		}
	}
	if ascending {
		slices.Reverse(page)
		hasOlder = len(page) > 0
	}
	return page, hasOlder, nil
}

var errNoNotification = blog.Errorf(blog.NotFound, "there is no such notification")

// Get returns one of viewer's notifications.
func (s *Service) Get(ctx context.Context, viewer blog.User, id blog.PostID) (Seen, error) {
	n, found, err := s.config.Store.Notification(ctx, viewer.Login, id)
	if err != nil {
		return Seen{}, err
	}
	if !found {
		return Seen{}, errNoNotification
	}
	through, err := s.ReadThrough(ctx, viewer)
	if err != nil {
		return Seen{}, err
	}
	seen, err := blog.Collect(s.show(ctx, viewer, []blog.Notification{n}, through))
	if err != nil {
		return Seen{}, err
	}
	if len(seen) == 0 {
		return Seen{}, errNoNotification
	}
	return seen[0], nil
}
