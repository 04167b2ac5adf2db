// Package notification tells people of likes, comments, mentions and new followers.
package notification

import (
	"context"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that notifications use.
type Store interface {
	AddNotification(ctx context.Context, notification blog.Notification) (blog.PostID, error)
	Notifications(ctx context.Context, to blog.Login, span blog.Span) ([]blog.Notification, error)
	Notification(ctx context.Context, to blog.Login, id blog.PostID) (blog.Notification, bool, error)
	EraseNotification(ctx context.Context, notification blog.Notification) error
	ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error)
	SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Comment(ctx context.Context, post blog.PostRef, id blog.PostID) (blog.Comment, bool, error)
}

// Config is what a Service needs.
type Config struct {
	Store Store
	Users interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Posts      *post.Service
	Mentions   *mention.Service
	Visibility *visibility.Rule
	Notices    changes.Bus
	Now        func() time.Time
}

// Service applies the rules. Whatever it is told of twice, it tells once.
type Service struct {
	config Config
	ids    blog.IDs
}

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// newsFor is how long after it happened something is still told. It is well within a
// notification's lifetime, so that a repair does not bring back one that has expired.
const newsFor = 30 * 24 * time.Hour

// IsNews reports whether what happened at a time is recent enough to be told.
func (s *Service) IsNews(at time.Time) bool { return s.config.Now().Sub(at) < newsFor }

// Liked tells a post's author.
func (s *Service) Liked(ctx context.Context, like blog.Like) error {
	return s.notify(ctx, blog.Notification{To: like.Post.Author, From: like.Login, Type: blog.LikeNotification, Post: like.Post})
}

// Commented tells the post's author, and those whom the comment mentions.
func (s *Service) Commented(ctx context.Context, comment blog.Comment) error {
	n := blog.Notification{To: comment.Post.Author, From: comment.Login, Type: blog.CommentNotification, Post: comment.Post, Comment: comment.ID}
	return errors.Join(s.notify(ctx, n), s.mention(ctx, n, comment.Text))
}

// Captioned tells those whom a post's caption mentions.
func (s *Service) Captioned(ctx context.Context, post *blog.Post) error {
	return s.mention(ctx, blog.Notification{From: post.Author, Post: post.Ref()}, post.Caption)
}

// Subscribed tells of a subscription, or of a request.
func (s *Service) Subscribed(ctx context.Context, edge blog.Edge) error {
	n := blog.Notification{To: edge.To, From: edge.From, Type: blog.SubscribeNotification}
	if edge.Relation == blog.Request {
		n.Type = blog.RequestNotification
	}
	return s.notify(ctx, n)
}

// mention leaves out the post's author, who is told of a comment anyway.
func (s *Service) mention(ctx context.Context, n blog.Notification, text string) error {
	mentioned, err := s.config.Mentions.Reader(ctx).In(text)
	for _, login := range mentioned {
		if login != n.Post.Author {
			n.To, n.Type = login, blog.MentionNotification
			err = errors.Join(err, s.notify(ctx, n))
		}
	}
	return err
}

// notify stores a notification whoever may see it: that can change, and is decided when it is read.
func (s *Service) notify(ctx context.Context, n blog.Notification) error {
	if n.To == n.From {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	n.ID = s.ids.Next(s.config.Now())
	first, err := s.config.Store.AddNotification(ctx, n)
	if err == nil && first == n.ID {
		err = s.config.Notices.Publish(ctx, blog.Change{Kind: blog.Notified, Login: n.To, Post: n.ID})
	}
	return err
}

// EraseOrphans erases those of a user's notifications that raced the deletion of what caused them.
func (s *Service) EraseOrphans(ctx context.Context, to blog.Login) error {
	for n, err := range blog.WalkNotifications(ctx, to, s.config.Store.Notifications) {
		var orphan bool
		if err == nil && !n.IsErased() {
			orphan, err = s.isOrphan(ctx, n)
		}
		if err == nil && orphan {
			err = s.config.Store.EraseNotification(ctx, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) isOrphan(ctx context.Context, n blog.Notification) (bool, error) {
	if senders, err := s.config.Users.FindAll(ctx, []blog.Login{n.From}); err != nil || !senders[0].Exists() {
		return true, err
	}
	switch {
	case !n.Comment.IsZero():
		comment, _, err := s.config.Store.Comment(ctx, n.Post, n.Comment)
		return comment.IsDeleted(), err
	case !n.Post.ID.IsZero():
		about, found, err := s.config.Store.Post(ctx, n.Post.Author, n.Post.ID)
		return !found || about.Deleted, err
	}
	return false, nil
}
