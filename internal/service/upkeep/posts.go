package upkeep

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

// postSaved lists a post in Everyone and under its tags, and tells those whom it mentions. It tells
// nobody of a new post from long ago, as most imported ones are.
func (s *Service) postSaved(ctx context.Context, e blog.Event) error {
	post, found, err := s.config.Store.Post(ctx, e.Post.Author, e.Post.ID)
	if err != nil {
		return err
	}
	if !found {
		return s.config.Discovery.Untag(ctx, e.Post, e.Tags)
	}
	if err := s.config.Discovery.Point(ctx, &post, e.Tags); err != nil {
		return err
	}
	if post.InTrash() || e.Kind == blog.PostCreated && !s.config.Notifications.IsNews(e.Post.ID.Time()) {
		return nil
	}
	return s.config.Notifications.Captioned(ctx, &post)
}

// postDeleted removes all that hung on a post, if it or its author is in fact deleted.
func (s *Service) postDeleted(ctx context.Context, e blog.Event) error {
	post, _, err := s.config.Store.Post(ctx, e.Post.Author, e.Post.ID)
	if err != nil {
		return err
	}
	if !post.Deleted {
		author, err := s.config.Store.User(ctx, e.Post.Author)
		if err != nil {
			return err
		}
		if author.Exists() {
			return nil
		}
	}
	// A store of files that is down does not hold up the rest.
	return errors.Join(
		s.tellAuthor(ctx, e),
		s.config.Discovery.Untag(ctx, e.Post, e.Tags),
		s.config.Store.PurgePost(ctx, e.Post),
		s.config.Posts.FreeFiles(ctx, e.Post, e.Images),
	)
}

func (s *Service) tellAuthor(ctx context.Context, deletion blog.Event) error {
	if deletion.Notice == "" {
		return nil
	}
	author, err := s.config.Store.User(ctx, deletion.Post.Author)
	if !author.Exists() {
		return err
	}
	return s.config.Notifications.Overruled(ctx, deletion.Post, deletion.Notice)
}

// pointIfHeld puts a post on the moderators' list, or takes it off.
func (s *Service) pointIfHeld(ctx context.Context, post *blog.Post) error {
	if !post.IsPending() {
		return nil
	}
	return s.config.Posts.PointToHeld(ctx, post.Ref())
}

func (s *Service) liked(ctx context.Context, e blog.Event) error {
	return s.config.Notifications.Liked(ctx, blog.Like{Post: e.Post, Login: e.Login})
}

func (s *Service) commented(ctx context.Context, e blog.Event) error {
	comment, _, err := s.config.Store.Comment(ctx, e.Post, e.ID)
	if err != nil {
		return err
	}
	if comment.IsDeleted() {
		return nil
	}
	return s.config.Notifications.Commented(ctx, comment)
}
