// Package home makes what the pages and apps show first, and looks back through it.
package home

import (
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/discovery"
	"github.com/img2web/img2web/internal/service/post"
)

// Feed is a *feed.Service.
type Feed interface {
	Page(ctx context.Context, viewer blog.User, source feed.Source, query blog.PageQuery) (blog.Page, error)
}

// Config is what a Service needs.
type Config struct {
	Feed      Feed
	Discovery *discovery.Service
	Posts     *post.Service
	// IsShared adds Everyone's posts to each home.
	IsShared bool
	Notices  changes.Bus
	Now      func() time.Time
}

// Service applies the rules.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config} }

// List is posts that are read in pages.
type List func(blog.PageQuery) (blog.Page, error)

// IsShared reports whether each home has Everyone's posts.
func (s *Service) IsShared() bool { return s.config.IsShared }

// Of returns viewer's home. A shared one keeps their feed too, which has the posts that are only for followers. It takes no Skip.
func (s *Service) Of(ctx context.Context, viewer blog.User) List { return s.of(ctx, viewer, feed.Home) }

func (s *Service) of(ctx context.Context, viewer blog.User, source feed.Source) List {
	return func(query blog.PageQuery) (blog.Page, error) {
		if !s.config.IsShared {
			return s.config.Feed.Page(ctx, viewer, source, query)
		}
		// A poll must not pass a post that lands in one list while the other is being read.
		both := changes.List{Bus: s.config.Notices, Now: s.config.Now(), Concerns: func(change blog.Change) bool { return change.Kind == blog.PostAdded }}
		return both.Page(ctx, query, func(ctx context.Context, query blog.PageQuery) (blog.Page, error) {
			followed, err := s.config.Feed.Page(ctx, viewer, source, query)
			if err != nil {
				return blog.Page{}, err
			}
			everyone, err := s.config.Discovery.Everyone(ctx, viewer, query)
			return Merged(query, followed, everyone), err
		})
	}
}

// Merged returns the page that a query asks for, from those that it got of two lists.
func Merged(query blog.PageQuery, a, b blog.Page) blog.Page {
	posts := slices.Concat(a.Posts, b.Posts)
	slices.SortFunc(posts, func(a, b *blog.Post) int { return b.ID.Compare(a.ID) })
	posts = slices.CompactFunc(posts, func(a, b *blog.Post) bool { return a.Ref() == b.Ref() })
	extra := max(0, len(posts)-query.Limit)
	page := blog.Page{Posts: posts[:len(posts)-extra], HasOlder: a.HasOlder || b.HasOlder || extra > 0}
	if !query.After.IsZero() {
		page.Posts = posts[extra:]
	}
	return page
}
