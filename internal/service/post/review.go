package post

import (
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Review says whose posts wait for a moderator.
type Review int

// The kinds of review.
const (
	ReviewOff Review = iota
	// ReviewNew holds the posts of accounts that have had none released.
	ReviewNew
	ReviewAll
)

// holds reports whether what an author now shows to others must wait for a moderator.
func (s *Service) holds(ctx context.Context, author blog.Login, visibility blog.Visibility) (bool, error) {
	if s.config.Review == ReviewOff || visibility == blog.OnlyMe || author.IsRemote() {
		return false, nil
	}
	user, err := s.config.Accounts.Find(ctx, author)
	return s.config.Review == ReviewAll || !user.Trusted, err
}

// emitHold follows a write to a post that is, or was, held.
func (s *Service) emitHold(ctx context.Context, post blog.PostRef) {
	s.config.Work.Emit(ctx, blog.Event{Kind: blog.HoldChanged, Login: post.Author, Post: post})
}

// PointToHeld makes the moderators' list agree with a post. It looks again afterwards, since its write may have undone that of a later change.
func (s *Service) PointToHeld(ctx context.Context, ref blog.PostRef) error {
	ctx = cache.Bypass(ctx)
	for isDone, written := false, false; ; isDone = true {
		author, err := s.config.Accounts.Find(ctx, ref.Author)
		if err != nil {
			return err
		}
		post, _, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
		if err != nil {
			return err
		}
		waits := visibility.IsUpForReview(author, &post)
		if isDone && waits == written {
			return nil
		}
		if err := s.config.Store.SetHeld(ctx, ref, waits); err != nil {
			return err
		}
		written = waits
	}
}

// Held returns a moderator's page of the posts that wait, in the order of their ids.
func (s *Service) Held(ctx context.Context, viewer blog.User, query blog.PageQuery) (blog.Page, error) {
	if err := viewer.CheckModerator(); err != nil {
		return blog.Page{}, err
	}
	filter := s.config.Visibility.For(ctx, viewer)
	read := func(span blog.Span) ([]blog.PostRef, error) { return s.config.Store.HeldPosts(ctx, span) }
	return collect(query.AsOf(s.config.Now()), read, func(refs []blog.PostRef) ([]*blog.Post, error) {
		posts, err := s.getAll(ctx, refs, func(author blog.User, post *blog.Post) (bool, error) { return filter.Reviews(author, post), nil })
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			if !slices.ContainsFunc(posts, func(post *blog.Post) bool { return post.Ref() == ref }) {
				s.emitHold(ctx, ref) // A crash has left the pointer.
			}
		}
		return posts, nil
	})
}

// CountHeld counts, up to most, the posts that wait for a moderator.
func (s *Service) CountHeld(ctx context.Context, viewer blog.User, most int) (int, error) {
	if err := viewer.CheckModerator(); err != nil {
		return 0, err
	}
	refs, err := s.config.Store.HeldPosts(ctx, blog.Span{Limit: most})
	return len(refs), err
}

var errEditedSince = blog.Errorf(blog.IdempotencyConflict, "its author has changed this post since you saw it; look at it again")

// Release lets a moderator publish a held post. If editedAt is given, that must still be the post's EditedAt. Repeating it is harmless.
func (s *Service) Release(ctx context.Context, actor blog.User, ref blog.PostRef, editedAt *time.Time) error {
	author, held, err := s.toReview(ctx, actor, ref)
	switch {
	case err != nil:
		return err
	case !held.IsShared() || !author.IsActive():
		return errNoPost
	case !held.Held:
		return nil
	case editedAt != nil && !editedAt.Equal(held.EditedAt):
		return errEditedSince
	}
	if err := s.config.Audit.Record(ctx, actor, actOn(held, blog.PostReleased)); err != nil {
		return err
	}
	ctx, released := context.WithoutCancel(ctx), *held
	released.Held = false
	if err := s.change(ctx, held, &released, func(ctx context.Context) error { return s.release(ctx, held) }); err != nil {
		return err
	}
	s.emitCreated(ctx, &released, false)
	s.config.OnPosted(ctx, &released)
	if author.Trusted {
		return nil
	}
	return s.config.Accounts.Trust(ctx, author.Login)
}

// release fails if it has lost to an edit.
func (s *Service) release(ctx context.Context, held *blog.Post) error {
	if err := s.config.Store.ReleasePost(ctx, held); err != nil {
		return err
	}
	now, err := s.stored(ctx, held.Author, held.ID)
	if err != nil {
		return err
	}
	if now.Held {
		return errEditedSince
	}
	return nil
}

// Reject lets a moderator erase a held post, and tells its author. Repeating it is harmless.
func (s *Service) Reject(ctx context.Context, actor blog.User, ref blog.PostRef) error {
	_, held, err := s.toReview(ctx, actor, ref)
	switch {
	case err != nil:
		return err
	case held.Deleted:
		return nil
	case !held.IsPending():
		return blog.Errorf(blog.NotFound, "no such post waits for review; it may have been released")
	}
	return s.overrule(ctx, actor, held, blog.PostRejected, blog.RejectionNotification)
}

func (s *Service) toReview(ctx context.Context, actor blog.User, ref blog.PostRef) (author blog.User, _ *blog.Post, err error) {
	if err := actor.CheckModerator(); err != nil {
		return author, nil, err
	}
	if author, err = s.config.Accounts.Get(ctx, ref.Author, blog.NotFound); err != nil {
		return author, nil, err
	}
	post, err := s.stored(ctx, author.Login, ref.ID)
	return author, post, err
}

func actOn(post *blog.Post, action blog.Action) blog.Act {
	return blog.Act{Action: action, Subject: post.Author, Detail: post.ID.String()}
}
