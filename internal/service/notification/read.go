package notification

import (
	"context"
	"iter"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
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

const firstRows, mostRows = 32, 4096

// Wanted chooses notifications before their senders, posts and comments are read.
type Wanted func(blog.Notification) bool

// All is the Wanted of a whole list.
func All(blog.Notification) bool { return true }

// List yields viewer's notifications that are older than an id, newest first. A zero id starts at the newest.
func (s *Service) List(ctx context.Context, viewer blog.User, before blog.PostID) iter.Seq2[Seen, error] {
	return s.list(ctx, viewer, blog.PageQuery{Before: before}, All)
}

func (s *Service) list(ctx context.Context, viewer blog.User, query blog.PageQuery, wanted Wanted) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		through, err := s.ReadThrough(ctx, viewer)
		if err != nil {
			yield(Seen{}, err)
			return
		}
		s.walk(ctx, viewer, query, wanted, through)(yield)
	}
}

func (s *Service) walk(ctx context.Context, viewer blog.User, query blog.PageQuery, wanted Wanted, readThrough blog.PostID) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		isOutside := func(n blog.Notification) bool { return query.IsTooNew(n.ID) || n.ID.Compare(query.Since) <= 0 }
		span := query.Start()
		for span.Limit = firstRows; ; span.Limit = min(4*span.Limit, mostRows) {
			rows, err := s.config.Store.Notifications(ctx, viewer.Login, span)
			if err != nil {
				yield(Seen{}, err)
				return
			}
			chosen := slices.DeleteFunc(slices.Clone(rows), func(n blog.Notification) bool { return isOutside(n) || !wanted(n) })
			for n, err := range s.show(ctx, viewer, chosen, readThrough) {
				if err != nil {
					yield(Seen{}, err)
					return
				}
				if !yield(n, nil) {
					return
				}
			}
			if len(rows) < span.Limit || isOutside(rows[len(rows)-1]) {
				return
			}
			span.From = rows[len(rows)-1].ID
		}
	}
}

// Page is notifications, newest first. Its other fields are those of a blog.Page.
type Page struct {
	Seen     []Seen
	HasOlder bool
	Resume   blog.PostID
}

// Page returns viewer's notifications as a feed's posts are paged.
func (s *Service) Page(ctx context.Context, viewer blog.User, query blog.PageQuery, wanted Wanted) (Page, error) {
	list := changes.List{Bus: s.config.Notices, Now: s.config.Now(), Concerns: func(change blog.Change) bool {
		return change.Kind == blog.Notified && change.Login == viewer.Login
	}}
	var page Page
	resume, err := list.Read(ctx, query, func(ctx context.Context, query blog.PageQuery) (newest blog.PostID, err error) {
		if page, err = s.page(ctx, viewer, query, wanted); len(page.Seen) > 0 {
			newest = page.Seen[0].ID
		}
		return newest, err
	})
	page.Resume = resume
	return page, err
}

func (s *Service) page(ctx context.Context, viewer blog.User, query blog.PageQuery, wanted Wanted) (page Page, _ error) {
	skip := query.Skip
	for n, err := range s.list(ctx, viewer, query, wanted) {
		if err != nil {
			return Page{}, err
		}
		if page.HasOlder = len(page.Seen) == query.Limit; page.HasOlder {
			break
		}
		if skip--; skip < 0 {
			page.Seen = append(page.Seen, n)
		}
	}
	if !query.After.IsZero() {
		slices.Reverse(page.Seen)
		page.HasOlder = len(page.Seen) > 0
	}
	return page, nil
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
