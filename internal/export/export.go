// Package export writes one user's posts and subscriptions as a zip.
package export

import (
	"context"
	"errors"
	"io"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/post"
	"github.com/img2web/img2web/internal/subscription"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
	}
	Posts         *post.Service
	Subscriptions *subscription.Service
}

// Service writes exports.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Write streams the user's export to w.
func (s *Service) Write(context.Context, io.Writer, blog.User) error { return errors.ErrUnsupported }
