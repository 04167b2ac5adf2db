package reaction

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Repair recounts a post's reactions, erases those of deleted accounts, and gives the recent ones any notification that they lack.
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
		if stored[0][blog.Likes]+stored[0][blog.Comments]+stored[0][blog.Reposts] == 0 {
			return nil
		}
	}
	return s.config.Tallies.Recount(ctx, numbersOf(post)...)
}

func numbersOf(post blog.PostRef) []blog.CountKey {
	return []blog.CountKey{{Subject: post, Of: blog.Likes}, {Subject: post, Of: blog.Comments}, {Subject: post, Of: blog.Reposts}}
}

// EraseAllBy erases the reactions of someone on another server.
func (s *Service) EraseAllBy(ctx context.Context, login blog.Login) error {
	for reaction, err := range s.config.Store.ReactionsBy(ctx, login) {
		if err != nil {
			return err
		}
		if err := s.config.Tallies.RecountWithout(ctx, login, numbersOf(reaction.Post)...); err != nil {
			return err
		}
		erase := func(ctx context.Context) error { return s.config.Store.EraseReactions(ctx, reaction.Post, login) }
		if err := changes.Write(ctx, s.config.Notices, erase, blog.Change{Kind: blog.PostChanged, Login: login}, blog.Change{Kind: blog.LikesChanged, Login: login}); err != nil {
			return err
		}
	}
	return nil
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
