package store

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Notifications holds them for blog.NotificationLifetime from the time in their ids.
type Notifications interface {
	// AddNotification returns the id of the first that was added for the cause, which is the one that is kept.
	AddNotification(ctx context.Context, notification blog.Notification) (blog.PostID, error)
	// Notifications pages through a user's. Erased ones may be among them.
	Notifications(ctx context.Context, to blog.Login, span blog.Span) ([]blog.Notification, error)
	Notification(ctx context.Context, to blog.Login, id blog.PostID) (notification blog.Notification, found bool, err error)
	// DismissNotification marks a stored one.
	DismissNotification(ctx context.Context, notification blog.Notification) error
	// WithdrawNotification removes the one of a cause that can happen again, and is then told again.
	WithdrawNotification(ctx context.Context, cause blog.Notification) error
	// EraseNotification removes one whose cause is gone for good.
	EraseNotification(ctx context.Context, notification blog.Notification) error
	// ReadThrough returns the id of the newest that a user has read, or zero.
	ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error)
	// SetReadThrough never moves that back.
	SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error
}
