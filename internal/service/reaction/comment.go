package reaction

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/idempotency"
)

// Comment is one that a viewer may see.
type Comment struct {
	blog.Comment
	By blog.User
}

var errNoComment = blog.Errorf(blog.NotFound, "there is no such comment; it may have been deleted")

// AddComment comments on a post that the actor may see. With a key, a retry returns the same comment.
func (s *Service) AddComment(ctx context.Context, actor blog.User, ref blog.PostRef, text, idempotencyKey string) (Comment, error) {
	ref, err := s.openTo(ctx, actor, ref)
	if err != nil {
		return Comment{}, err
	}
	if err := blog.CheckComment(text); err != nil {
		return Comment{}, err
	}
	comment := blog.Comment{Post: ref, ID: blog.ID(s.ids.Next(s.config.Now())), Login: actor.Login, Text: text}
	if idempotencyKey != "" {
		var deleted bool
		if comment.ID, deleted, err = s.applyKey(ctx, comment, idempotencyKey); err != nil || deleted {
			return Comment{Comment: comment, By: actor}, err
		}
	}
	ctx = context.WithoutCancel(ctx)
	err = s.config.Store.AddComment(ctx, comment)
	s.config.Tallies.Changed(ctx, blog.CountKey{Subject: ref, Of: blog.Comments})
	if err != nil {
		return Comment{}, err
	}
	s.told(ctx, s.config.Notifications.Commented(ctx, comment))
	return Comment{Comment: comment, By: actor}, nil
}

// applyKey returns the id that a key stands for, and whether that comment has since been deleted.
func (s *Service) applyKey(ctx context.Context, comment blog.Comment, key string) (id blog.ID, deleted bool, err error) {
	content := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %s %s", comment.Post.Author, comment.Post.ID, comment.Text)))
	// No header holds a line break, so this is never the key of a post.
	held := s.config.Keys.Reserve(ctx, comment.Login, "comment\n"+key, idempotency.Reservation{ID: blog.PostID(comment.ID), Content: content})
	if held.Content != content {
		return id, false, blog.Errorf(blog.IdempotencyConflict, "this Idempotency-Key was used for a different comment; use a new key")
	}
	if id = blog.ID(held.ID); id == comment.ID {
		return id, false, nil
	}
	stored, found, err := s.config.Store.Comment(ctx, comment.Post, id)
	return id, found && stored.IsDeleted(), err
}

// GetComment returns a comment. One that viewer may not see is as if absent.
func (s *Service) GetComment(ctx context.Context, viewer blog.User, ref blog.PostRef, id blog.ID) (Comment, error) {
	ref, err := s.seenBy(ctx, viewer, ref)
	if err != nil {
		return Comment{}, err
	}
	comment, err := s.comment(ctx, ref, id)
	if err != nil {
		return Comment{}, err
	}
	meets, err := s.config.Visibility.ThreadSight(ctx, viewer).MeetsUnder(ref.Author, comment.By)
	if err != nil {
		return Comment{}, err
	}
	if !meets {
		return Comment{}, errNoComment
	}
	return comment, nil
}

// GetToReport is GetComment past any block. What it returns is for admins only.
func (s *Service) GetToReport(ctx context.Context, reporter blog.User, ref blog.PostRef, id blog.ID) (Comment, error) {
	on, err := s.config.Posts.GetToReport(ctx, reporter, ref.Author, ref.ID)
	if err != nil {
		return Comment{}, err
	}
	return s.comment(ctx, on.Ref(), id)
}

func (s *Service) comment(ctx context.Context, ref blog.PostRef, id blog.ID) (Comment, error) {
	comment, _, err := s.config.Store.Comment(ctx, ref, id)
	if err != nil {
		return Comment{}, err
	}
	if comment.IsDeleted() {
		return Comment{}, errNoComment
	}
	writers, err := s.config.Accounts.FindAll(ctx, []blog.Login{comment.Login})
	return Comment{Comment: comment, By: writers[0]}, err
}

// Comments yields a post's comments by those whom viewer meets, oldest first, from the one after an id.
func (s *Service) Comments(ctx context.Context, viewer blog.User, ref blog.PostRef, after blog.ID) iter.Seq2[Comment, error] {
	return list[blog.Comment, Comment]{
		read: func(post blog.PostRef, last *blog.Comment) ([]blog.Comment, error) {
			if last == nil {
				last = &blog.Comment{ID: after}
			}
			comments, err := s.config.Store.Comments(ctx, post, last.ID, listBatch)
			if err != nil {
				return nil, err
			}
			size := 0
			for _, comment := range comments {
				size += len(comment.Text)
			}
			return comments, budget.Reserve(ctx, size)
		},
		login: func(comment blog.Comment) blog.Login { return comment.Login },
		show:  func(comment blog.Comment, by blog.User) Comment { return Comment{Comment: comment, By: by} },
	}.seenBy(ctx, s, viewer, ref)
}

// MayDelete reports whether a user is a comment's writer, its post's author or an admin.
func MayDelete(user blog.User, comment blog.Comment) bool {
	return user.IsActive() && (user.Admin || user.Login == comment.Login || user.Login == comment.Post.Author)
}

// DeleteComment is for whoever MayDelete, whether or not they may still see the post. Repeating it is harmless.
func (s *Service) DeleteComment(ctx context.Context, actor blog.User, ref blog.PostRef, id blog.ID) error {
	ref, err := s.anyPost(ctx, ref)
	if err != nil {
		return err
	}
	comment, found, err := s.config.Store.Comment(ctx, ref, id)
	if err != nil {
		return err
	}
	if !found || !comment.IsDeleted() && !MayDelete(actor, comment) {
		if _, err := s.GetComment(ctx, actor, ref, id); err != nil {
			return err
		}
		return blog.Errorf(blog.Forbidden, "only its writer, the post's author or an admin can delete this comment")
	}
	defer s.config.Tallies.Changed(ctx, blog.CountKey{Subject: ref, Of: blog.Comments})
	if comment.IsDeleted() {
		return nil
	}
	return s.config.Store.DeleteComment(context.WithoutCancel(ctx), comment)
}
