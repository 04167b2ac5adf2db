package notification

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Dismiss erases one of viewer's notifications. Repeating it is harmless.
func (s *Service) Dismiss(ctx context.Context, viewer blog.User, id blog.PostID) error {
	n, found, err := s.config.Store.Notification(ctx, viewer.Login, id)
	if err != nil || !found {
		return err
	}
	return s.config.Store.EraseNotification(ctx, n)
}
