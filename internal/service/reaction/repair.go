package reaction

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Repair recounts a post's likes and comments, and gives the recent ones any notification that they lack.
func (s *Service) Repair(ctx context.Context, post blog.PostRef) error {
	notifications := s.config.Notifications
	for like, err := range blog.WalkLikes(ctx, post, s.config.Store.Likes) {
		if err == nil {
			err = notifications.RepairLike(ctx, like)
		}
		if err != nil {
			return err
		}
	}
	for comment, err := range blog.WalkComments(ctx, post, s.config.Store.Comments) {
		if err == nil {
			err = notifications.RepairComment(ctx, comment)
		}
		if err != nil {
			return err
		}
	}
	return s.config.Tallies.Recount(ctx, blog.CountKey{Subject: post, Of: blog.Likes}, blog.CountKey{Subject: post, Of: blog.Comments})
}
