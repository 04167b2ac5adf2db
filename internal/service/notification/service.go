// Package notification tells people of likes, comments, mentions and new followers.
package notification

import (
	"context"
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
	DismissNotification(ctx context.Context, notification blog.Notification) error
	WithdrawNotification(ctx context.Context, cause blog.Notification) error
	EraseNotification(ctx context.Context, notification blog.Notification) error
	ReadThrough(ctx context.Context, login blog.Login) (blog.PostID, error)
	SetReadThrough(ctx context.Context, login blog.Login, id blog.PostID) error
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
	Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	Commenters(ctx context.Context, post blog.PostRef, before blog.ID, few int) ([]blog.Login, error)
	HasEdge(ctx context.Context, edge blog.Edge) (bool, error)
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Accounts interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Posts      *post.Service
	Mentions   *mention.Service
	Visibility *visibility.Rule
	Notices    changes.Bus
	// OnAdded is told of each new notification.
	OnAdded func(context.Context, blog.Notification)
	Now     func() time.Time
}

// Service applies the rules. Whatever it is told of twice, it tells once.
type Service struct {
	config Config
}

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// newsFor is how long after it happened something is still told. It is well within a
// notification's lifetime, so that a repair does not bring back one that has expired.
const newsFor = 30 * 24 * time.Hour

// IsNews reports whether what happened at a time is recent enough to be told.
func (s *Service) IsNews(at time.Time) bool { return s.config.Now().Sub(at) < newsFor }
