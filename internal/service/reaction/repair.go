package reaction

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Repair recounts a post's likes and comments, erases those of deleted accounts, and gives the recent ones any notification that they lack.
func (s *Service) Repair(ctx context.Context, post blog.PostRef) error {
	reactors := map[blog.Login]bool{}
	for like, err := range blog.WalkLikes(ctx, post, s.config.Store.Likes) {
		if err != nil {
			return err
		}
		if err := s.repairOne(ctx, post, like.Login, reactors, func() error { return s.config.Notifications.RepairLike(ctx, like) }); err != nil {
			return err
		}
	}
	for comment, err := range blog.WalkComments(ctx, post, s.config.Store.Comments) {
		if err != nil {
			return err
		}
		if err := s.repairOne(ctx, post, comment.Login, reactors, func() error { return s.config.Notifications.RepairComment(ctx, comment) }); err != nil {
			return err
		}
	}
	// Most posts have nothing to count.
	if len(reactors) == 0 {
		stored, err := s.config.Tallies.Of(ctx, []blog.PostRef{post})
		if err != nil {
			return err
		}
		if stored[0][blog.Likes]+stored[0][blog.Comments] == 0 {
			return nil
		}
	}
	return s.config.Tallies.Recount(ctx, blog.CountKey{Subject: post, Of: blog.Likes}, blog.CountKey{Subject: post, Of: blog.Comments})
}

// repairOne notes in exists whether each user does.
func (s *Service) repairOne(ctx context.Context, post blog.PostRef, login blog.Login, exists map[blog.Login]bool, notify func() error) error {
	if _, known := exists[login]; !known {
		users, err := s.config.Accounts.FindAll(ctx, []blog.Login{login})
		if err != nil {
			return err
		}
		if exists[login] = users[0].Exists(); !exists[login] {
			return s.config.Store.EraseReactions(ctx, post, login)
		}
	}
	if !exists[login] {
		return nil
	}
	return notify()
}
