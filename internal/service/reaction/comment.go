package reaction

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Comment is one that a viewer may see.
type Comment struct {
	blog.Comment
	By blog.User
	// Audience is that of its post, or narrower.
	Audience blog.Visibility
}

// Under returns a comment on a post whose effective visibility is given.
func Under(audience blog.Visibility, comment blog.Comment, by blog.User) Comment {
	if comment.FollowersOnly {
		audience = max(audience, blog.FollowersOnly)
	}
	return Comment{Comment: comment, By: by.WithoutSecrets(), Audience: audience}
}

func audienceOf(seen post.Seen) blog.Visibility { return visibility.Effective(seen.By, seen.Post) }

// Draft is a comment as someone sent it.
type Draft struct {
	Text string
	// Visibility can narrow a comment to its writer's followers, the post's author and those whom it names.
	Visibility blog.Visibility
	// IdempotencyKey, if set, makes a retry return the same comment.
	IdempotencyKey string
	// ID is set for a reply from another server, and has its date.
	ID blog.ID
}

var errNoComment = blog.Errorf(blog.NotFound, "there is no such comment; it may have been deleted")

// AddComment comments on a post that the actor may see.
func (s *Service) AddComment(ctx context.Context, actor blog.User, ref blog.PostRef, draft Draft) (Comment, error) {
	seen, err := s.postOpenTo(ctx, actor, ref)
	if err != nil {
		return Comment{}, err
	}
	if err := blog.CheckComment(draft.Text); err != nil {
		return Comment{}, err
	}
	audience := audienceOf(seen)
	if draft.Visibility == blog.OnlyMe && audience != blog.OnlyMe {
		return Comment{}, blog.Errorf(blog.InvalidParameter, "a comment cannot be for you alone; its visibility is public or followers")
	}
	comment := blog.Comment{
		Post: seen.Ref(), ID: cmp.Or(draft.ID, blog.ID(s.ids.Next(s.config.Now()))), Login: actor.Login, Text: draft.Text,
		FollowersOnly: draft.Visibility == blog.FollowersOnly,
	}
	if draft.IdempotencyKey != "" {
		var deleted bool
		if comment.ID, deleted, err = s.applyKey(ctx, comment, draft.IdempotencyKey); err != nil {
			return Comment{}, err
		}
		if deleted {
			return Under(audience, comment, actor), nil
		}
	}
	ctx = context.WithoutCancel(ctx)
	err = s.config.Outbox.TellIfNew(ctx, newsOn(seen, blog.CommentNews, actor, comment.ID), func() error { return s.config.Store.AddComment(ctx, comment) })
	s.config.Tallies.Changed(ctx, blog.CountKey{Subject: comment.Post, Of: blog.Comments})
	if err != nil {
		return Comment{}, err
	}
	s.config.Work.Emit(ctx, blog.Event{Kind: blog.Commented, Login: comment.Login, Post: comment.Post, ID: comment.ID})
	return Under(audience, comment, actor), nil
}

// applyKey returns the id that a key stands for, and whether that comment has since been deleted.
func (s *Service) applyKey(ctx context.Context, comment blog.Comment, key string) (id blog.ID, deleted bool, err error) {
	content := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %s %t %s", comment.Post.Author, comment.Post.ID, comment.FollowersOnly, comment.Text)))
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
	seen, err := s.postSeenBy(ctx, viewer, ref)
	if err != nil {
		return Comment{}, err
	}
	comment, err := s.comment(ctx, seen, id)
	if err != nil {
		return Comment{}, err
	}
	filter := s.config.Visibility.ForThreads(ctx, viewer)
	seesWriter, err := filter.SeesUserUnder(seen.Author, comment.By)
	if err != nil {
		return Comment{}, err
	}
	isMeant, err := filter.SeesComment(comment.Comment, audienceOf(seen), s.config.Mentions.Reader(ctx))
	if err != nil {
		return Comment{}, err
	}
	if !seesWriter || !isMeant {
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
	return s.comment(ctx, on, id)
}

func (s *Service) comment(ctx context.Context, on post.Seen, id blog.ID) (Comment, error) {
	comment, _, err := s.config.Store.Comment(ctx, on.Ref(), id)
	if err != nil {
		return Comment{}, err
	}
	if comment.IsDeleted() {
		return Comment{}, errNoComment
	}
	writers, err := s.config.Accounts.FindAll(ctx, []blog.Login{comment.Login})
	return Under(audienceOf(on), comment, writers[0]), err
}

// IsRemovable reports whether a comment is there for a user to delete, whether or not they see it.
func (s *Service) IsRemovable(ctx context.Context, actor blog.User, ref blog.PostRef, id blog.ID) (bool, error) {
	comment, _, err := s.config.Store.Comment(ctx, ref, id)
	return !comment.IsDeleted() && MayDelete(actor, comment), err
}

// Comments yields those of a post's comments that viewer may see, oldest first, from the one after an id.
func (s *Service) Comments(ctx context.Context, viewer blog.User, ref blog.PostRef, after blog.ID) iter.Seq2[Comment, error] {
	return func(yield func(Comment, error) bool) {
		seen, err := s.postSeenBy(ctx, viewer, ref)
		if err != nil {
			yield(Comment{}, err)
			return
		}
		read := func(last blog.Comment) ([]blog.Comment, error) { return s.readComments(ctx, seen.Ref(), last.ID) }
		filter, mentions := s.config.Visibility.ForThreads(ctx, viewer), s.config.Mentions.Reader(ctx)
		for comment, err := range walkReactions(ctx, s, filter, seen.Author, blog.Comment{ID: after}, read, func(c blog.Comment) blog.Login { return c.Login }) {
			if err != nil {
				yield(Comment{}, err)
				return
			}
			isMeant, err := filter.SeesComment(comment.item, audienceOf(seen), mentions)
			if err != nil {
				yield(Comment{}, err)
				return
			}
			if isMeant && !yield(Under(audienceOf(seen), comment.item, comment.by), nil) {
				return
			}
		}
	}
}

func (s *Service) readComments(ctx context.Context, post blog.PostRef, after blog.ID) ([]blog.Comment, error) {
	comments, err := s.config.Store.Comments(ctx, post, after, listBatch)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, comment := range comments {
		size += len(comment.Text)
	}
	return comments, budget.Reserve(ctx, size)
}

// MayDelete reports whether a user is a comment's writer, its post's author or a moderator.
func MayDelete(user blog.User, comment blog.Comment) bool {
	return user.IsActive() && (user.Moderates() || isTheirs(user, comment))
}

func isTheirs(user blog.User, comment blog.Comment) bool {
	return user.Login == comment.Login || user.Login == comment.Post.Author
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
		return blog.Errorf(blog.Forbidden, "only its writer, the post's author or a moderator can delete this comment")
	}
	defer s.config.Tallies.Changed(ctx, blog.CountKey{Subject: ref, Of: blog.Comments})
	if comment.IsDeleted() {
		return nil
	}
	if !isTheirs(actor, comment) {
		if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.CommentRemoved, Subject: comment.Login, Detail: id.String()}); err != nil {
			return err
		}
	}
	news := blog.News{Type: blog.CommentDeletedNews, Login: comment.Login, Post: ref, Item: id}
	return s.config.Outbox.Tell(ctx, news, func() error { return s.config.Store.DeleteComment(context.WithoutCancel(ctx), comment) })
}
