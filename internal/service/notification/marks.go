package notification

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// ReadThrough returns the id of the newest notification that viewer has read, or zero.
func (s *Service) ReadThrough(ctx context.Context, viewer blog.User) (blog.PostID, error) {
	return s.config.Store.ReadThrough(ctx, viewer.Login)
}

// newest returns the id of viewer's newest notification, whether or not they are shown it, or zero.
func (s *Service) newest(ctx context.Context, viewer blog.User) (blog.PostID, error) {
	rows, err := s.config.Store.Notifications(ctx, viewer.Login, blog.Span{Limit: 1})
	if err != nil {
		return blog.PostID{}, err
	}
	if len(rows) == 0 {
		return blog.PostID{}, nil
	}
	return rows[0].ID, nil
}

// MarkRead marks viewer's notifications as read, up to an id or, if that is zero, all of them.
func (s *Service) MarkRead(ctx context.Context, viewer blog.User, through blog.PostID) error {
	newest, err := s.newest(ctx, viewer)
	if err != nil {
		return err
	}
	if newest.IsZero() {
		return nil
	}
	if through.IsZero() || through.Compare(newest) > 0 { // A mark in the future would hide what is yet to come.
		through = newest
	}
	return s.config.Store.SetReadThrough(ctx, viewer.Login, through)
}

// NewestUnread returns the id of viewer's newest notification, whether or not they are shown it, or zero if they have read it.
func (s *Service) NewestUnread(ctx context.Context, viewer blog.User) (blog.PostID, error) {
	through, err := s.ReadThrough(ctx, viewer)
	if err != nil {
		return blog.PostID{}, err
	}
	newest, err := s.newest(ctx, viewer)
	if err != nil {
		return blog.PostID{}, err
	}
	if newest.Compare(through) <= 0 {
		return blog.PostID{}, nil
	}
	return newest, nil
}

// MaxUnread is where Unread stops counting.
const MaxUnread = 100

// Unread counts the notifications that viewer is shown and has yet to read, except those of some types.
func (s *Service) Unread(ctx context.Context, viewer blog.User, except ...blog.NotificationType) (count int, _ error) {
	through, err := s.ReadThrough(ctx, viewer)
	if err != nil {
		return 0, err
	}
	wanted := func(n blog.Notification) bool { return !slices.Contains(except, n.Type) }
	for _, err := range s.walk(ctx, viewer, blog.PageQuery{Since: through}, wanted, through) {
		if err != nil {
			return 0, err
		}
		if count++; count == MaxUnread {
			break
		}
	}
	return count, nil
}

// Dismiss hides one of viewer's notifications for good. Repeating it is harmless.
func (s *Service) Dismiss(ctx context.Context, viewer blog.User, id blog.PostID) error {
	n, found, err := s.config.Store.Notification(ctx, viewer.Login, id)
	if err != nil {
		return err
	}
	if !found {
		return nil
	}
	return s.config.Store.DismissNotification(ctx, n)
}
