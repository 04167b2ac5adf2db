package notification

import (
	"context"
	"errors"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// A comment is told to at most mostRepliedTo of those who wrote the recentComments before it, since each costs a write.
const mostRepliedTo, recentComments = 20, 100

// Liked tells a post's author.
func (s *Service) Liked(ctx context.Context, like blog.Like) error {
	return s.notify(ctx, ofLike(like))
}

func ofLike(like blog.Like) blog.Notification {
	return blog.Notification{To: like.Post.Author, From: like.Login, Type: blog.LikeNotification, Post: like.Post}
}

// Reposted tells a post's author.
func (s *Service) Reposted(ctx context.Context, by blog.Login, post blog.PostRef) error {
	return s.notify(ctx, blog.Notification{To: post.Author, From: by, Type: blog.RepostNotification, Post: post})
}

// Commented tells the post's author, those whom the comment mentions, and those who wrote before it.
func (s *Service) Commented(ctx context.Context, comment blog.Comment) error {
	all, err := s.ofComment(context.WithoutCancel(ctx), comment)
	return errors.Join(err, s.notify(ctx, all...))
}

// ofComment has one notification for each person. After an error it has those that it knows of.
func (s *Service) ofComment(ctx context.Context, comment blog.Comment) (all []blog.Notification, _ error) {
	add := func(to blog.Login, kind blog.NotificationType) {
		if to != comment.Login && !slices.ContainsFunc(all, func(n blog.Notification) bool { return n.To == to }) {
			all = append(all, blog.Notification{To: to, From: comment.Login, Type: kind, Post: comment.Post, Comment: comment.ID})
		}
	}
	add(comment.Post.Author, blog.CommentNotification)
	mentioned, err := s.config.Mentions.Reader(ctx).In(comment.Text)
	if err != nil {
		return all, err
	}
	for _, login := range mentioned {
		add(login, blog.MentionNotification)
	}
	most := len(all) + mostRepliedTo
	earlier, err := s.config.Store.Commenters(ctx, comment.Post, comment.ID, recentComments)
	for _, login := range earlier {
		add(login, blog.ReplyNotification)
	}
	return all[:min(len(all), most)], err
}

// Captioned tells those whom a post's caption mentions.
func (s *Service) Captioned(ctx context.Context, post *blog.Post) error {
	all, err := s.ofCaption(ctx, post)
	return errors.Join(err, s.notify(ctx, all...))
}

func (s *Service) ofCaption(ctx context.Context, post *blog.Post) (all []blog.Notification, _ error) {
	if post.Reach() == blog.OnlyMe {
		return nil, nil // They are told when they can see it.
	}
	mentioned, err := s.config.Mentions.Reader(ctx).In(post.Caption)
	for _, login := range mentioned {
		all = append(all, blog.Notification{To: login, From: post.Author, Type: blog.MentionNotification, Post: post.Ref()})
	}
	return all, err
}

// Overruled tells an author that a moderator has erased a post, and not who.
func (s *Service) Overruled(ctx context.Context, post blog.PostRef, notice blog.NotificationType) error {
	return s.add(ctx, blog.Notification{To: post.Author, From: post.Author, Type: notice, Post: post})
}

// Subscribed tells of a subscription, or of a request.
func (s *Service) Subscribed(ctx context.Context, edge blog.Edge) error {
	return s.notify(ctx, ofEdge(edge))
}

// Withdrawn takes back the notification of a request, so that the next one is news.
func (s *Service) Withdrawn(ctx context.Context, request blog.Edge) error {
	return s.config.Store.WithdrawNotification(context.WithoutCancel(ctx), ofEdge(request))
}

func ofEdge(edge blog.Edge) blog.Notification {
	if edge.Relation == blog.Request {
		return blog.Notification{To: edge.To, From: edge.From, Type: blog.RequestNotification}
	}
	return blog.Notification{To: edge.To, From: edge.From, Type: blog.SubscribeNotification}
}

// Approved tells the one who asked, in place of any earlier approval.
func (s *Service) Approved(ctx context.Context, request blog.Edge) error {
	n := blog.Notification{To: request.From, From: request.To, Type: blog.ApprovalNotification}
	if err := s.config.Store.WithdrawNotification(context.WithoutCancel(ctx), n); err != nil {
		return err
	}
	return s.notify(ctx, n)
}

// notify stores notifications whoever may see them: that can change, and is decided when they are read.
func (s *Service) notify(ctx context.Context, all ...blog.Notification) (err error) {
	for _, n := range all {
		if n.To != n.From {
			err = errors.Join(err, s.add(context.WithoutCancel(ctx), n))
		}
	}
	return err
}

func (s *Service) add(ctx context.Context, n blog.Notification) error {
	if n.To.IsRemote() {
		return nil // Their own server tells them.
	}
	change := blog.Change{Kind: blog.Notified, Login: n.To}
	return changes.Append(ctx, s.config.Notices, s.config.Now(), change, func(ctx context.Context, id blog.PostID) ([]blog.Change, error) {
		n.ID, change.Post = id, id
		first, err := s.config.Store.AddNotification(ctx, n)
		if err != nil {
			return nil, err
		}
		if first != n.ID {
			return nil, nil
		}
		s.config.OnAdded(ctx, n)
		return []blog.Change{change}, nil
	})
}
