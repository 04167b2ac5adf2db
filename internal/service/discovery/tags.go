// Package discovery finds things: the posts of a tag, and people, tags and posts by what is typed.
package discovery

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/directory"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Store is the part of store.Store that discovery uses.
type Store interface {
	AddTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	RemoveTag(ctx context.Context, tag blog.Tag, post blog.PostRef) error
	Tagged(ctx context.Context, tag blog.Tag, span blog.Span) ([]blog.PostRef, error)
	Tags(ctx context.Context, from blog.Tag, limit int) ([]blog.Tag, error)
	Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
}

// Config is what a Service needs.
type Config struct {
	Store    Store
	Accounts interface {
		FindAll(ctx context.Context, logins []blog.Login) ([]blog.User, error)
	}
	Directory  *directory.Directory
	Posts      *post.Service
	Visibility *visibility.Rule
}

// Service applies the rules.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Tagged returns a page of the public posts that have a tag.
func (s *Service) Tagged(ctx context.Context, viewer blog.User, tag blog.Tag, query blog.PageQuery) (blog.Page, error) {
	return s.config.Posts.Resolve(ctx, viewer, post.Pointers{
		Read:  func(span blog.Span) ([]blog.PostRef, error) { return s.config.Store.Tagged(ctx, tag, span) },
		List:  visibility.SiteList,
		Holds: func(post *blog.Post) bool { return hasTag(post, tag) },
	}, query)
}

func hasTag(post *blog.Post, tag blog.Tag) bool { return slices.Contains(post.ListedTags(), tag) }

// Retag points tags to a post, and takes away the old ones that are not among them.
func (s *Service) Retag(ctx context.Context, post blog.PostRef, old, tags []blog.Tag) error {
	var writes errgroup.Group
	for _, tag := range tags {
		writes.Go(func() error { return s.config.Store.AddTag(ctx, tag, post) })
	}
	for _, tag := range old {
		if !slices.Contains(tags, tag) {
			writes.Go(func() error { return s.config.Store.RemoveTag(ctx, tag, post) })
		}
	}
	return writes.Wait()
}

// DropStaleTags removes every pointer whose post is gone, or has lost the tag.
func (s *Service) DropStaleTags(ctx context.Context) error {
	successor := func(tag blog.Tag) blog.Tag { return tag + "\x01" }
	for tag, err := range blog.Walk("", successor, func(from blog.Tag, limit int) ([]blog.Tag, error) { return s.config.Store.Tags(ctx, from, limit) }) {
		if err == nil {
			err = s.dropStale(ctx, tag)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) dropStale(ctx context.Context, tag blog.Tag) error {
	for ref, err := range blog.Walk(blog.PostID{}, func(ref blog.PostRef) blog.PostID { return ref.ID }, func(from blog.PostID, limit int) ([]blog.PostRef, error) {
		return s.config.Store.Tagged(ctx, tag, blog.Span{From: from, Limit: limit})
	}) {
		var stored blog.Post
		if err == nil {
			stored, _, err = s.config.Store.Post(ctx, ref.Author, ref.ID)
		}
		if err != nil {
			return err
		}
		if !hasTag(&stored, tag) {
			if err := s.config.Store.RemoveTag(ctx, tag, ref); err != nil {
				return err
			}
		}
	}
	return nil
}
