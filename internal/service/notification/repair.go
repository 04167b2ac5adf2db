package notification

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// RepairLike is Liked for a like that may have been told already.
func (s *Service) RepairLike(ctx context.Context, like blog.Like) error {
	return s.catchUp(ctx, like.At, func() ([]blog.Notification, error) { return []blog.Notification{ofLike(like)}, nil })
}

// RepairComment is the same for Commented.
func (s *Service) RepairComment(ctx context.Context, comment blog.Comment) error {
	return s.catchUp(ctx, comment.ID.Time(), func() ([]blog.Notification, error) { return s.ofComment(ctx, comment) })
}

// RepairCaption is the same for Captioned.
func (s *Service) RepairCaption(ctx context.Context, post *blog.Post) error {
	return s.catchUp(ctx, post.ID.Time(), func() ([]blog.Notification, error) { return s.ofCaption(ctx, post) })
}

// catchUp tells of something recent, but not to those who have read on past it. For them it is no news.
func (s *Service) catchUp(ctx context.Context, happened time.Time, owed func() ([]blog.Notification, error)) error {
	if !s.IsNews(happened) {
		return nil
	}
	all, err := owed()
	if err != nil {
		return err
	}
	for _, n := range all {
		through, err := s.config.Store.ReadThrough(ctx, n.To)
		if err != nil {
			return err
		}
		if !through.IsZero() && through.Time().After(happened) {
			continue
		}
		if err := s.notify(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// Tidy erases those of a user's notifications that raced the deletion of what caused them.
// It dismisses those of requests that have ended, and all but the newest of one cause.
func (s *Service) Tidy(ctx context.Context, to blog.Login) error {
	told := map[blog.Notification]bool{}
	for n, err := range blog.WalkNotifications(ctx, to, s.config.Store.Notifications) {
		if err != nil {
			return err
		}
		if n.IsErased() {
			continue
		}
		if err := s.tidy(ctx, n, told[n.Cause()]); err != nil {
			return err
		}
		told[n.Cause()] = true
	}
	return nil
}

func (s *Service) tidy(ctx context.Context, n blog.Notification, isCopy bool) error {
	orphan, err := s.isOrphan(ctx, n)
	if err != nil {
		return err
	}
	if orphan {
		return s.config.Store.EraseNotification(ctx, n)
	}
	ended, err := s.isEndedRequest(ctx, n)
	if err != nil {
		return err
	}
	if (isCopy || ended) && !n.Dismissed {
		return s.config.Store.DismissNotification(ctx, n)
	}
	return nil
}

func (s *Service) isOrphan(ctx context.Context, n blog.Notification) (bool, error) {
	senders, err := s.config.Accounts.FindAll(ctx, []blog.Login{n.From})
	if err != nil {
		return false, err
	}
	switch {
	case !senders[0].Exists():
		return true, nil
	case n.IsFromSite():
		return false, nil
	case !n.Comment.IsZero():
		comment, _, err := s.config.Store.Comment(ctx, n.Post, n.Comment)
		return comment.IsDeleted(), err
	case !n.Post.ID.IsZero():
		about, found, err := s.config.Store.Post(ctx, n.Post.Author, n.Post.ID)
		return !found || about.Deleted, err
	}
	return false, nil
}

// isEndedRequest looks for the request first, since an approval removes that last.
func (s *Service) isEndedRequest(ctx context.Context, n blog.Notification) (bool, error) {
	if n.Type != blog.RequestNotification {
		return false, nil
	}
	for _, relation := range []blog.Relation{blog.Request, blog.Subscription} {
		stands, err := s.config.Store.HasEdge(ctx, relation.From(n.From).Edge(n.To))
		if err != nil {
			return false, err
		}
		if stands {
			return false, nil
		}
	}
	return true, nil
}
