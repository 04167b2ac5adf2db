package notification

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
)

// Seen is a notification that its recipient may see.
type Seen struct {
	blog.Notification
	By blog.User
	// About is the post, if there is one, and Text the comment's.
	About *blog.Post
	Text  string
	Read  bool
}

const (
	// MaxUnread is where Unread stops counting.
	MaxUnread = 100
	// Every page shows the unread mark, so it looks at no more than unreadRows.
	unreadRows = 500

	firstRows, mostRows = 32, 1024
	parallelism         = 16
)

// List yields viewer's notifications past an id, newest first unless ascending. A zero id starts at the newest.
func (s *Service) List(ctx context.Context, viewer blog.User, from blog.PostID, ascending bool) iter.Seq2[Seen, error] {
	return func(yield func(Seen, error) bool) {
		through, err := s.ReadThrough(ctx, viewer)
		span := blog.Span{From: from, Ascending: ascending && !from.IsZero(), Limit: firstRows}
		for more := true; err == nil && more; span.Limit = min(2*span.Limit, mostRows) {
			var rows []blog.Notification
			var seen []Seen
			if rows, err = s.config.Store.Notifications(ctx, viewer.Login, span); err == nil {
				seen, err = s.show(ctx, viewer, rows, through)
			}
			for _, one := range seen {
				if !yield(one, nil) {
					return
				}
			}
			if more = len(rows) == span.Limit; more {
				span.From = rows[len(rows)-1].ID
			}
		}
		if err != nil {
			yield(Seen{}, err)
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
	if err != nil || !found {
		return Seen{}, cmp.Or(err, errNoNotification)
	}
	through, err := s.ReadThrough(ctx, viewer)
	if err != nil {
		return Seen{}, err
	}
	seen, err := s.show(ctx, viewer, []blog.Notification{n}, through)
	if len(seen) == 0 {
		return Seen{}, cmp.Or(err, errNoNotification)
	}
	return seen[0], nil
}

// ReadThrough returns the id of the newest notification that viewer has read, or zero.
func (s *Service) ReadThrough(ctx context.Context, viewer blog.User) (blog.PostID, error) {
	return s.config.Store.ReadThrough(ctx, viewer.Login)
}

// MarkRead marks viewer's notifications as read, up to an id or, if that is zero, all of them.
func (s *Service) MarkRead(ctx context.Context, viewer blog.User, through blog.PostID) error {
	newest, err := s.config.Store.Notifications(ctx, viewer.Login, blog.Span{Limit: 1})
	if err != nil || len(newest) == 0 {
		return err
	}
	if through.IsZero() || through.Compare(newest[0].ID) > 0 { // A mark in the future would hide what is yet to come.
		through = newest[0].ID
	}
	return s.config.Store.SetReadThrough(ctx, viewer.Login, through)
}

// Unread counts the notifications that viewer has yet to read, up to MaxUnread.
func (s *Service) Unread(ctx context.Context, viewer blog.User) (int, error) {
	through, err := s.ReadThrough(ctx, viewer)
	if err != nil {
		return 0, err
	}
	rows, err := s.config.Store.Notifications(ctx, viewer.Login, blog.Span{From: through, Ascending: true, Limit: unreadRows})
	if err != nil {
		return 0, err
	}
	unread, err := s.permitted(ctx, viewer, rows)
	return min(len(unread), MaxUnread), err
}

// permitted keeps the notifications whose sender viewer hears, and whose post's author they may see.
func (s *Service) permitted(ctx context.Context, viewer blog.User, rows []blog.Notification) (seen []Seen, _ error) {
	oldest := s.config.Now().Add(-blog.NotificationLifetime)
	rows = slices.DeleteFunc(slices.Clone(rows), func(n blog.Notification) bool { return n.IsErased() || n.ID.Time().Before(oldest) })
	var logins blog.Logins
	for _, n := range rows {
		logins = append(logins, n.From, cmp.Or(n.Post.Author, viewer.Login))
	}
	slices.Sort(logins)
	logins = slices.Compact(logins)
	users, err := s.config.Users.FindAll(ctx, logins)
	if err != nil {
		return nil, err
	}
	user := func(login blog.Login) blog.User {
		i, _ := slices.BinarySearch(logins, login)
		return users[i]
	}
	sight := s.config.Visibility.Sight(ctx, viewer)
	for _, n := range rows {
		shown, err := sight.Hears(n.From)
		if shown {
			shown, err = sight.SeesPosts(user(cmp.Or(n.Post.Author, viewer.Login)))
		}
		if err != nil {
			return nil, err
		}
		if by := user(n.From); shown && by.IsActive() {
			seen = append(seen, Seen{Notification: n, By: by})
		}
	}
	return seen, nil
}

// show is permitted with each notification's post and comment, and without those that have lost them.
func (s *Service) show(ctx context.Context, viewer blog.User, rows []blog.Notification, readThrough blog.PostID) ([]Seen, error) {
	seen, err := s.permitted(ctx, viewer, rows)
	if err != nil {
		return nil, err
	}
	var refs []blog.PostRef
	var reads errgroup.Group
	reads.SetLimit(parallelism)
	for i, n := range seen {
		seen[i].Read = n.ID.Compare(readThrough) <= 0
		if !n.Post.ID.IsZero() && !slices.Contains(refs, n.Post) {
			refs = append(refs, n.Post)
		}
		if !n.Comment.IsZero() {
			reads.Go(func() error {
				comment, _, err := s.config.Store.Comment(ctx, n.Post, n.Comment)
				seen[i].Text = comment.Text
				return err
			})
		}
	}
	posts, err := s.config.Posts.GetAll(ctx, viewer, refs)
	if err := cmp.Or(reads.Wait(), err); err != nil {
		return nil, err
	}
	for i, n := range seen {
		if at := slices.IndexFunc(posts, func(post *blog.Post) bool { return post.Ref() == n.Post }); at >= 0 {
			seen[i].About = posts[at]
		}
	}
	return slices.DeleteFunc(seen, func(n Seen) bool {
		return !n.Post.ID.IsZero() && n.About == nil || !n.Comment.IsZero() && n.Text == ""
	}), nil
}
